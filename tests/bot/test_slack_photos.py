import io

from PIL import Image

from tests.bot.slack_person import Person
from tests.bot.slack_stand_in import SlackStandIn, shown
from tests.drawing import disc, saved
from tests.serving import eventually


def test_an_uploaded_photo_is_answered_and_its_regions_come_back_as_a_picture(serve):
    with SlackStandIn() as slack:
        server, ann = serve("--task", "image", env=slack.settings), Person(slack)

        def share(file):
            slack.send("events_api", ann.event("", subtype="file_share", files=[file]))

        share(slack.share(saved(disc())))
        ann.write("how do I change it?")
        assert "hidden: the" in shown(ann.answers(2)[1])
        [upload] = eventually(lambda: [upload for upload in slack.uploads if "channel" in upload])
        assert (upload["channel"], Image.open(io.BytesIO(upload["data"])).size) == (ann.dm, (400, 300))
        share(slack.share(b"words"))
        assert "not a photo" in shown(ann.answers(3)[2])
        share(slack.share(b"") | {"url_private": f"{server.url}/widget/icon.svg"})
        assert "uploaded to Slack itself" in shown(ann.answers(4)[3])
        assert not slack.faults
        server.stop()
