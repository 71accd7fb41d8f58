"""Finding things on a page in the browser."""


def chance(page, label="Chance of a win"):
    return page.get_by_role("group", name=label).locator("b")


def chosen(page):
    return page.get_by_role("group", name="Strategy").locator("[aria-pressed=true]")
