import pytest
from downloads import SAVED_AS, plant, saved

from grader.core.errors import InputError
from grader.core.model import Student
from grader.gradebook.people import with_roster
from grader.intake.handin import HandIn, Intake

ROSTER = [
    ["Student ID", "GitHub username", " NAME", "Team"],
    ["0042", "ngozi-o", "Okafor, Ngozi", "Team 1"],
    ["0043", "@Bo", "Bo Lind", "Team 1"],
    ["0044", "https://github.com/wwang/", "王伟", ""],
    ["0045", "xlin", "林小舟", "Red Pandas"],
    ["0046", "", "王伟", "Red Pandas"],
]


def given(tmp_path, roster, *students, is_class=True):
    """Each row's name, id, the hand-in that it has, and its doubts; and who has none."""
    students = [each if isinstance(each, Student) else Student(each, path=each) for each in students]
    intake = Intake([HandIn(student, dict) for student in students], is_class, whole_class=is_class)
    intake = with_roster(intake, plant(tmp_path, {"roster.csv": roster}) / "roster.csv")
    rows = [
        (each.student.name, each.student.id, each.student.path, *(doubt.label for doubt in each.doubts))
        for each in intake.hand_ins
    ]
    return rows, [finding.params["name"] for finding in intake.passed_over]


@pytest.mark.parametrize("style", SAVED_AS)
def test_repositories_and_groups_reach_their_people(tmp_path, style):
    repositories = [
        "cs2-f27-ngozi-o",
        "cs2-f27-WWang",
        "cs2-f27-red-pandas",
        "cs2-f27-jim-bo",
        "cs2-f27-bo-dev",
    ]
    assert given(tmp_path, saved(ROSTER, style), *repositories) == (
        [
            ("Okafor, Ngozi", "0042", "cs2-f27-ngozi-o"),
            ("Bo Lind", "0043", "cs2-f27-ngozi-o"),
            ("王伟", "0044", "cs2-f27-WWang"),
            ("林小舟", "0045", "cs2-f27-red-pandas"),
            ("王伟", "0046", "cs2-f27-red-pandas"),
            ("cs2-f27-jim-bo", "", "cs2-f27-jim-bo", "not-in-roster"),
            ("cs2-f27-bo-dev", "", "cs2-f27-bo-dev", "not-in-roster"),
        ],
        [],
    )


def test_own_work_comes_before_the_groups_and_nothing_is_guessed(tmp_path):
    assert given(tmp_path, saved(ROSTER, "plain"), "group_01", "bo_maze", "王伟", "xlin", "45") == (
        [
            ("Okafor, Ngozi", "0042", "group_01"),
            ("Bo Lind", "0043", "bo_maze"),
            ("王伟", "", "王伟", "not-in-roster"),
            ("林小舟", "0045", "xlin", "two-hand-ins"),
            ("林小舟", "0045", "45", "two-hand-ins"),
        ],
        ["王伟", "王伟"],
    )


def test_an_lms_number_is_not_taken_for_a_student_number(tmp_path):
    rows, _ = given(tmp_path, saved(ROSTER, "plain"), Student("Zed Other", "44", "z", "moodle"))
    assert rows == [("Zed Other", "44", "z")]


def test_canvas_exports_groups_that_serve_as_a_roster(tmp_path):
    roster = "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
    roster += "Al Bright,11,0042,al,A,Lab A 1,7,\nBo Lind,12,0043,bo,A,Lab A 1,7,\n"
    rows, _ = given(tmp_path, roster, Student("laba1", "12", "file", "canvas"))
    assert rows == [("Bo Lind", "12", "file"), ("Al Bright", "0042", "file")]


def test_one_submission_stays_one(tmp_path):
    rows, absent = given(tmp_path, saved(ROSTER, "plain"), "cs2-xlin", is_class=False)
    assert (rows, absent) == ([("林小舟", "0045", "cs2-xlin")], [])


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("al,Al Bright\nbo,Bo Lind", "no row of titles"),
        ("name,username,gruop\nAl,al,1", "Did you mean group"),
        ("name,group,team\nAl,1,2", "two columns for the group"),
        ("name,username\nOkafor, Ngozi,ngozi", "line 2: there are more cells than titles"),
        ("name,id\nAl,2.02701E+09", "line 2: a spreadsheet has rounded"),
        ("name,username\nAl,al\nAlex,AL", "line 3: AL is in line 2 too"),
        ("name,username\n", "nobody"),
    ],
)
def test_a_doubtful_roster_stops_the_run(tmp_path, roster, message):
    with pytest.raises(InputError, match=message):
        given(tmp_path, roster, "al")
