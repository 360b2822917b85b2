from ketting_server.availability import Availability


def test_reading_changes_nothing_and_each_change_is_announced_once():
    availability, works, heard = Availability(), [True], []
    availability.require(lambda: works[0])
    availability.on_pause.append(lambda: heard.append("pause"))
    availability.on_resume.append(lambda: heard.append("resume"))
    works[0] = False
    assert not availability.holds()
    works[0] = True
    availability.announce()
    assert heard == []
    availability.announce(after_gap=True)
    for works[0] in (False, False, True, True):
        availability.announce()
    assert heard == ["resume", "pause", "resume"]
