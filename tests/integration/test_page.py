"""The page, in headless Chromium."""

import json

import pytest
from playwright.sync_api import expect
from servers import web_server

from penchant import Penchant

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def site(tmp_path_factory, browser):
    home = tmp_path_factory.mktemp("home")
    with web_server({"home": home}) as running:
        yield browser, running.said.split()[-1], home


@pytest.fixture
def page(site, user):
    browser, address, _ = site
    page, faults = browser.new_page(viewport={"width": 1200, "height": 800}), []
    origin = address.partition("#")[0]
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "request",
        lambda request: request.url.startswith((origin, "blob:")) or faults.append(request),
    )
    page.goto(f"{address}&user={user}")
    expect(page.get_by_role("log")).to_contain_text("Hello")
    yield page
    page.close()
    assert faults == []


def say(page, text):
    replies = page.locator(".agent:not(.waiting)")
    before = replies.count()
    page.get_by_label("Message").fill(text)
    page.keyboard.press("Enter")
    expect(replies).to_have_count(before + 1)
    return replies.last


def beliefs(page):
    return page.locator("#preferences h3")


def test_a_click_answers_and_the_belief_shows_with_its_evidence(page):
    assert "token" not in page.url
    choice = say(page, "Get me a drink").get_by_role("button").first
    picked = choice.inner_text()
    choice.click()
    expect(page.get_by_role("log")).to_contain_text("I'd go with")
    card = page.locator("#preferences li").first
    expect(card.locator("blockquote")).to_have_text(picked)
    expect(card).to_contain_text("%")
    page.get_by_role("button", name="Good choice").click()
    expect(page.locator("#timeline li")).to_have_count(2)


def test_a_pick_shows_its_price_what_is_unmet_and_a_way_to_another(page):
    offer = say(page, "A drink under 10p")
    expect(offer.locator(".details")).to_contain_text("price")
    expect(offer).to_contain_text("Not met: under 10p")
    first = offer.locator("strong").inner_text()
    offer.get_by_role("button", name="Show another").click()
    expect(page.locator(".agent strong")).to_have_count(2)
    assert page.locator(".agent strong").last.inner_text() != first


def tab_to(page, target):
    for _ in range(8):
        if not target.evaluate("one => one === document.activeElement"):
            page.keyboard.press("Tab")
    expect(target).to_be_focused()


def test_correct_and_delete_by_keyboard(page):
    say(page, "I'm allergic to peanuts.")
    expect(beliefs(page)).to_have_text(["Must never have peanuts"])
    for key in ["Tab"] * 4 + ["Enter", "Tab", "Tab", "Enter"]:
        page.keyboard.press(key)
    expect(beliefs(page)).to_have_text(["Likes peanuts"])
    expect(page.locator("#timeline del")).to_have_text("must never have peanuts")
    expect(page.locator("#believes")).to_be_focused()
    for name in ("Delete: likes peanuts", "Erase for good"):
        tab_to(page, page.get_by_role("button", name=name, exact=True))
        page.keyboard.press("Enter")
    expect(beliefs(page)).to_have_count(0)


def test_export_forget_and_switch(page, user):
    say(page, "I love jazz.")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    assert json.loads(download.value.path().read_text())["user"] == user
    for name, count in (("someone/else?", 0), (user, 1)):
        page.get_by_label("Person", exact=True).fill(name)
        page.keyboard.press("Enter")
        expect(page.get_by_role("log")).to_contain_text(name)
        expect(beliefs(page)).to_have_count(count)
    for answer, count in (("Keep", 1), ("Erase for good", 0)):
        page.get_by_role("button", name="Forget person").click()
        page.get_by_role("button", name=answer).click()
        expect(beliefs(page)).to_have_count(count)


def test_stored_text_stays_text_and_fits_a_phone(page, site, user):
    markup = "<img src=x onerror=\"document.title='hit'\"><script>alert(1)</script>" + "w" * 200
    with Penchant(home=site[2]) as agent:
        agent.set_preference(user, markup, stance="liked")
    page.set_viewport_size({"width": 360, "height": 700})
    say(page, markup)
    expect(beliefs(page).first).to_be_hidden()
    page.get_by_role("button", name="What it knows").click()
    expect(beliefs(page).filter(has_text=markup)).to_be_visible()
    assert page.locator("main img, main script").count() == 0
    assert page.evaluate(
        "[...document.querySelectorAll('html, #memory')].every(e => e.scrollWidth <= 360)"
    )


def test_it_follows_what_another_program_teaches(page, site, user):
    address, token = site[1].split("#token=")
    say(page, "Hello")
    headers = {"Authorization": f"Bearer {token}"}
    page.request.post(
        f"{address}v1/observe", data={"user": user, "text": "I love jazz."}, headers=headers
    )
    expect(beliefs(page)).to_have_count(1)


def test_it_asks_for_the_token_and_keeps_a_message_that_failed(site):
    browser, (address, token) = site[0], site[1].split("#token=")
    page = browser.new_page()
    page.goto(address)
    page.get_by_label("token").last.fill(token)
    page.keyboard.press("Enter")
    expect(page.get_by_role("log")).to_contain_text("Hello, guest")
    page.route("**/v1/say", lambda route: route.abort())
    page.get_by_label("Message").fill("I love jazz.")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("The server is not answering.")
    expect(page.get_by_label("Message")).to_have_value("I love jazz.")
    page.close()


def test_the_name_shown_is_whose_data_it_is(page, user):
    name, message = page.get_by_label("Person", exact=True), page.get_by_label("Message")
    name.fill("someone else")
    message.fill("A draft")
    expect(name).to_have_value(user)
    page.route("**/v1/catalogue*", lambda route: route.abort(), times=1)
    for shown, draft in ((user, "A draft"), ("someone else", "")):
        name.fill("someone else")
        page.keyboard.press("Enter")
        expect(page.get_by_role("log")).to_contain_text(f"Hello, {shown}")
        expect(name).to_have_value(shown)
        expect(message).to_have_value(draft)


def test_an_open_question_outlasts_a_statement_and_a_reload_and_is_answered_once(page):
    choice = say(page, "Get me a drink").get_by_role("button").first.inner_text()
    say(page, "I love jazz.")
    page.reload()
    page.get_by_role("button", name=choice, exact=True).dblclick()
    page.get_by_role("button", name="Good choice").dblclick()
    expect(page.locator("#timeline li")).to_have_count(3)
    expect(page.locator(".person")).to_have_text(
        ["Get me a drink", "I love jazz.", choice, "Good choice"]
    )


def test_it_empties_when_the_person_is_forgotten_elsewhere(page, site, user):
    say(page, "I love jazz.")
    expect(beliefs(page)).to_have_count(1)
    with Penchant(home=site[2]) as agent:
        agent.forget(user)
    expect(page.locator("main")).not_to_contain_text("jazz")
    assert "jazz" not in page.evaluate("JSON.stringify(sessionStorage)")


def test_a_wrong_token_is_named_and_a_new_link_works(site):
    page = site[0].new_page()
    page.goto(site[1] + "wrong")
    expect(page.get_by_role("dialog")).to_contain_text("refused that token", use_inner_text=True)
    page.goto(site[1])
    expect(page.get_by_role("log")).to_contain_text("Hello, guest")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.close()
