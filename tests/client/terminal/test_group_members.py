import pytest

from ketting.errors import InvalidInput
from ketting.protocol.groups import Line, Member
from ketting_client.terminal.group.members import news_in


def test_a_number_that_has_gone_to_somebody_else_is_no_match():
    members = [Member(1, "Ann Li", None, "invited", student_id="1")]
    assert news_in([Line("Li, Ann", "1"), Line("Bo", "2")], members) == ([Line("Bo", "2")], [])
    with pytest.raises(InvalidInput, match="'1' is 'Ann Li' in the group, and 'Aaron New' in"):
        news_in([Line("Aaron New", "1"), Line("Ann Li", "2")], members)
