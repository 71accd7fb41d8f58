"""When is Cheryl's birthday?

Cheryl lists ten dates, and tells Albert the month of her birthday and Bernard the day. When is it?

Source: set in the Singapore and Asian Schools Math Olympiad of 8 April 2015.
"""

from hatlab import Agent, Dialogue

days = {"May": [15, 16, 19], "June": [17, 18], "July": [14, 16], "August": [14, 15, 17]}
dates = [(month, day) for month in days for day in days[month]]

albert = Agent("Albert", sees=lambda date: date[0])
bernard = Agent("Bernard", sees=lambda date: date[1])

dialogue = Dialogue(
    dates,
    [
        albert.says(~albert.knows() & albert.knows(~bernard.knows()), "I don't know, and I know you don't."),
        bernard.says(~bernard.knew() & bernard.knows(), "I didn't know at first, but now I do."),
        albert.says(albert.knows(), "Then I know too."),
    ],
)
