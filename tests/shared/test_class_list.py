import pytest

from ketting.errors import InvalidInput
from ketting.roster import read_class_list
from ketting.roster.wording import Heading, heading_of

NAMES = ["Noor de Wit", "Max Sumin"]
IDS = ["00417", "00982"]

EXPORTS = {
    "Brightspace": """OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator
#00417,#noor,de Wit,Noor,#
#00982,#max,Sumin,Max,#
#demo1,#demo,Student,Demo,#""",
    "Canvas": """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (31)
,,,,,Manual Posting
    Points Possible,,,,,10.00
Noor de Wit,51,00417,noor1,A,7
Max Sumin,52,00982,max2,A,8
"Student, Test",53,,f3a9,A,""",
    "Moodle": """"First name","Last name","ID number",Institution,"Email address",Roles
Noor,"de Wit",00417,,n@example.org,Student
Tom,Baas,00001,,t@example.org,"Non-editing teacher"
Max,Sumin,00982,,m@example.org,Student""",
    "Blackboard": """Last Name\tFirst Name\tUsername\tStudent ID\tLast Access
de Wit\tNoor\tnoor\t00417\t2024-09-02
Baas_PreviewUser\tTom\ttb_previewuser\t\t
Sumin\tMax\tmax\t00982\t""",
    "Smartschool": """Klasnummer;Naam;Voornaam;Gebruikersnaam;Stamboeknummer;Naam co-account 1
1;de Wit;Noor;noor.w;00417;Els
2;Sumin;Max;max.s;00982;Jo
Totaal;2""",
    "Magister": """Leerlingenlijst 2B, 2024-2025
Stamnr;Klas;Voornamen;Roepnaam;Tussenvoegsel;Achternaam;Naam mentor
00417;2B;Eleonora Maria;Noor;de;Wit;Baas
00982;2B;Maximiliaan;Max;;Sumin;Baas
Aantal leerlingen: 2""",
    "Somtoday": """Leerlingnummer;Achternaam;Voorvoegsel;Roepnaam;Stamgroep
00417;Wit;de;Noor;2B
00417;Wit;de;Noor;2B-wis
00982;Sumin;;Max;2B
;Gemiddelde""",
    "Pronote": """Élèves;Né(e) le;N° national;Nom du responsable
Noor de Wit;01/02/2012;00417;Els de Wit
Max Sumin;03/04/2012;00982;Jo Sumin
Moyenne de la classe""",
    "by hand": """#,Pupil's name,Student no.,Mark
1,Noor de Wit,'00417,7
2,Max Sumin,'00982,8
,Average,,7.5
Total""",
    "without headings": """00417;Noor;de Wit;leerling
00001;Tom;Baas;docent
00982;Max;Sumin;leerling""",
    "in another language": "Vorname;Nachname;Matricule\nNoor;de Wit;00417\nMax;Sumin;00982",
}
WITHOUT_NUMBERS = {
    "Google Classroom": """Last Name,First Name,Email Address,Sums
Date,,,3 May
Points,,,100
de Wit,Noor,n@example.org,70
Sumin,Max,m@example.org,80
Class average,,,75""",
    "Teams": """1. Summary
Meeting title\tMaths
Attended participants\t3
2. Participants
Name\tFirst Join\tLast Leave\tEmail\tParticipant ID (UPN)\tRole
Tom Baas\t9:00\t9:50\tt@example.org\tt@example.org\tOrganizer
Noor de Wit\t9:01\t9:50\tn1@example.org\tn1@example.org\tPresenter
Max Sumin\t9:02\t9:50\tm2@example.org\tm2@example.org\tAttendee
3. In-Meeting Activities
Name\tJoin Time\tLeave Time\tEmail\tRole
Tom Baas\t9:00\t9:50\tt@example.org\tOrganizer""",
    "GitHub Classroom": """identifier,github_username,github_id,name
Noor de Wit,noor1,110022,nono
Max Sumin,,,""",
    "numbered": "Nr,Naam\n1,Noor de Wit\n2,Max Sumin",
    "titled": "Klas 2B\nNoor de Wit\nMax Sumin\nTotal",
}


@pytest.mark.parametrize("site", EXPORTS)
def test_an_export_gives_its_pupils_with_the_schools_numbers(site):
    assert read_class_list(EXPORTS[site])[:2] == (NAMES, IDS)


@pytest.mark.parametrize("site", WITHOUT_NUMBERS)
def test_an_export_without_student_numbers_gets_none(site):
    assert read_class_list(WITHOUT_NUMBERS[site])[:2] == (NAMES, [None, None])


def test_a_sites_own_id_will_do_where_there_is_no_other():
    dodona = "id,username,last_name,first_name,labels\n71,n,de Wit,Noor,\n72,m,Sumin,Max,red;late"
    assert read_class_list(dodona)[:2] == (NAMES, ["71", "72"])


@pytest.mark.parametrize(
    ("heading", "meaning"),
    [
        ("Student's legal first name", Heading.FIRST_NAME),
        ("familyName", Heading.LAST_NAME),
        ("Naam van de leerling", Heading.WHOLE_NAME),
        ("Nom et prénom", Heading.WHOLE_NAME),
        ("Prénom de l’élève", Heading.FIRST_NAME),
        ("Numéro d'étudiant", Heading.STUDENT_NUMBER),
        ("Inschrijvingsnummer", Heading.STUDENT_NUMBER),
        ("Parent first name", None),
        ("Student phone number", None),
        ("Groepsnaam", None),
        ("Last access", None),
    ],
)
def test_a_heading_is_read_word_by_word(heading, meaning):
    assert heading_of(heading) is meaning


def test_a_heading_counts_only_if_its_column_agrees():
    file = (
        "Student,Name,Student ID\n00417,Noor de Wit,n1@example.org\n00982,Max Sumin,m2@example.org"
    )
    assert read_class_list(file)[:2] == (NAMES, [None, None])


def test_where_no_column_looks_like_names_the_teacher_picks():
    file = "Konto,Punkte\nu17,3\nu18,4"
    read = read_class_list(file)
    assert (read.names, read.columns) == ([], [("Konto", "u17"), ("Punkte", "3")])
    assert read_class_list(file, [0], 1)[:2] == (["u17", "u18"], ["3", "4"])
    with pytest.raises(InvalidInput, match="no column 3"):
        read_class_list(file, [2])


@pytest.mark.parametrize(
    "names",
    [
        ["Student 1", "Student 2", "Student 3"],
        ["Christian", "Ann", "Given", "Nam Nom", "Bo"],
        ["Groep 1", "Groep 2"],
    ],
)
def test_a_name_is_not_taken_for_a_heading(names):
    assert read_class_list("\n".join(names)).names == names


def test_a_heading_above_nothing_is_nobody():
    assert read_class_list("Name,Class\n,6B").names == []


@pytest.mark.parametrize(
    ("text", "names", "ids"),
    [
        ("Naam;Leerlingnummer\nAnn;1001\nSom;1002\nTotaal;2", ["Ann", "Som"], ["1001", "1002"]),
        ("Name;Student ID\nAnn;101\nBo;102\nCy;-", ["Ann", "Bo", "Cy"], ["101", "102", None]),
        ("Franz List\nBob Li", ["Franz List", "Bob Li"], [None, None]),
    ],
)
def test_a_pupil_is_no_total_or_title_and_a_dash_no_number(text, names, ids):
    assert read_class_list(text)[:2] == (names, ids)
