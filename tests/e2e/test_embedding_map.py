from playwright.sync_api import expect

from tests.e2e.looks import PHONE


def test_on_a_phone_each_opening_word_is_named_and_can_be_chosen(visit):
    page = visit("/lessons/8?lang=en", **PHONE).page
    figure = page.locator("#figure-embedding-map")
    chips = figure.locator(".token-row button")
    chips.last.wait_for()
    expect(figure.locator(".canvas text.word")).to_have_count(chips.count())
    chips.last.click()
    expect(figure.locator(".telling")).to_contain_text("nearest to “␣asked”")

    crowd = "one two three four five six seven eight nine ten red blue green king queen prince"
    figure.get_by_role("textbox").fill(crowd)
    expect(figure.locator(".canvas text.word")).to_have_count(len(crowd.split()))

    figure.get_by_role("group", name="Model").get_by_role("button").first.click()
    expect(figure.locator(".telling")).to_contain_text("nearest to “春”")
