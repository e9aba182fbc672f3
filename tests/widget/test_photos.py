import base64

from playwright.sync_api import expect

from tests.drawing import disc, saved

GIVE = """(element, [kind, data]) => {
  const given = new DataTransfer();
  given.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], "a.png", { type: "image/png" }));
  const options = { bubbles: true, cancelable: true, clipboardData: given, dataTransfer: given };
  element.dispatchEvent(new (kind === "paste" ? ClipboardEvent : DragEvent)(kind, options));
}"""


def test_a_photo_is_chosen_pasted_or_dropped_and_a_box_hides_part_of_it(visit, server):
    person = visit(server.url)
    page, data = person.page, saved(disc())
    page.get_by_role("combobox", name="Task").select_option("image")
    with page.expect_file_chooser() as chooser:
        person.button("Send a photo").click()
    chooser.value.set_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b"words"})
    expect(page.get_by_role("alert")).to_contain_text("not a photo")
    for kind in ("paste", "drop"):
        answer = person.after(lambda kind=kind: person.box.evaluate(GIVE, [kind, base64.b64encode(data).decode()]))
        expect(answer.locator(".label")).to_be_visible()
    expect(answer.get_by_role("img", name="The photo")).to_have_attribute("width", "400")

    box = person.editor.locator(".picture").bounding_box()
    page.mouse.move(box["x"] + 8, box["y"] + 8)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.up()
    hidden = person.click("Try this edit").locator(".picture")
    assert 0.4 < hidden.locator(".covered").bounding_box()["width"] / hidden.bounding_box()["width"] < 0.5
    assert person.barriers() == []
    assert "photo:" not in page.locator(".panes").text_content()
