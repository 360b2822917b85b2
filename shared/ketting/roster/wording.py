"""What a school's headings, roles and totals mean, word by word, in English, Dutch and French."""

import re
from enum import Enum, auto

from ketting.roster.names import MAX_LISTED_NAME, plain_words

# Words by their sense, as `plain_words` spells them. They can also be parts of a longer word.
_WORDS = {
    "pupil": "student pupil learner participant child member attendee candidate leerling lln ll"
    " deelnemer cursist kind eleve etudiant etudiante apprenant enfant stagiaire",
    "pupils": "students pupils learners participants children members leerlingen studenten"
    " deelnemers cursisten kinderen eleves etudiants apprenants",
    "staff": "teacher teaching instructor lecturer professor tutor ta assistant staff owner admin"
    " administrator manager organizer organiser designer observer grader builder mentor docent"
    " leraar lerares leerkracht lesgever eigenaar organisator beheerder begeleider medewerker"
    " assistent enseignant enseignante professeur prof formateur tuteur proprietaire organisateur",
    "name": "name names naam namen nom noms",
    "whole": "full display sortable volledige volledig complet",
    "first": "first given fore voor",
    "first name": "prenom prenoms",
    "called": "preferred roep",
    "infix": "tussenvoegsel tussenvoegsels voorvoegsel voorvoegsels tussenv voorv tv tussen",
    "last": "last family sur achter familie famille",
    "number": "number no nr num nummer numero n",
    "id": "id code",
    "identifier": "identifier identifiant identification identificatie",
    "school's": "sis org defined stam stamboek intern interne matricule matriculation ine upn"
    " admission registration inschrijving roll national unique",
    "role": "role roles rol rollen type functie fonction profil profile statut status",
    "class": "class klas classe group groep groupe",
    "list": "list lijst liste roster",
    "other": "parent guardian mother father contact user login nick middle file team course section"
    " school street city phone mail email github assignment ouder verzorger moeder vader gebruiker"
    " bestand cursus vak straat plaats huis telefoon post responsable pere mere utilisateur"
    " fichier equipe cours ecole etablissement telephone",
    "total": "total totals subtotal sum average averages mean median count points possible date"
    " maximum minimum deviation printed exported totaal som gemiddelde gemiddeld mediaan aantal"
    " punten datum weging afgedrukt totaux somme moyenne moyennes mediane effectif nombre"
    " coefficient bareme imprime posting",
    "amount": "max min score grade overall grand standard manual mogelijke mogelijk generale",
    "test": "test demo preview zz proef",
    "link": "s of the and on at van de het en op du des la le l d et e",
}
_SENSE = {word: sense for sense, words in _WORDS.items() for word in words.split()}
# Small words would make up many a name, such as Sumin. An s ties the parts of a Dutch word.
_STEMS = ["s", *(word for word, sense in _SENSE.items() if sense not in ("link", "amount"))]
_PARTS = re.compile("|".join(sorted(set(_STEMS) - {"n"}, key=len, reverse=True)))
_BETWEEN = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=\b[dDlL])['’]|[^\w'’\u0300-\u036f]|[\dº]")


class Heading(Enum):
    WHOLE_NAME = auto()
    CALLED = auto()
    FIRST_NAME = auto()
    INFIX = auto()
    LAST_NAME = auto()
    NAME = auto()
    STUDENT_NUMBER = auto()
    IDENTIFIER = auto()  # whatever the teacher gave the site: a name, a number or an address
    ID = auto()  # which may be the site's own
    NUMBER = auto()  # which may be the row's
    ROLE = auto()


def senses(text: str) -> set[str]:
    """What the words of a text are about.

    >>> sorted(senses("Leerlingnummer (oud)"))
    ['number', 'pupil', 'unknown']
    """
    if len(text) > MAX_LISTED_NAME:
        return {"unknown"}
    found = set()
    for word in plain_words(_BETWEEN.sub(" ", text)):
        parts = [word] if word in _SENSE else _PARTS.findall(word)
        if "".join(parts) == word:
            found |= {_SENSE[part] for part in parts}
        elif len(word) > 1:  # so not the letter of a class
            found.add("unknown")
    return found - {"link"}


def heading_of(text: str) -> Heading | None:
    """What a column holds, by its heading.

    >>> heading_of("Nom de l'élève").name, heading_of("Naam ouder")
    ('WHOLE_NAME', None)
    """
    said = senses(text)
    if said & {"name", "first name"}:
        return None if said & {"other", "staff", "class", "role", "list"} else _name_part(said)
    if said & {"unknown", "staff", "class", "total"} and not said >= {"pupil", "number"}:
        return None
    if "role" in said:
        return Heading.ROLE
    if said & {"number", "id", "identifier", "school's"}:
        return _kind_of_number(said, text)
    if said and said <= {"pupil", "pupils", "first", "last", "infix"}:
        return None if re.search("[0-9]", text) else _name_part(said)  # such as Student 1
    return None


def _name_part(said: set[str]) -> Heading:
    if said & {"first", "first name"}:
        is_whole = "last" in said or said >= {"first name", "name"}
        return Heading.WHOLE_NAME if is_whole else Heading.FIRST_NAME
    if "infix" in said:
        return Heading.INFIX
    if "last" in said:
        return Heading.LAST_NAME
    if "called" in said:
        return Heading.CALLED
    return Heading.WHOLE_NAME if said & {"whole", "pupil", "pupils"} else Heading.NAME


def _kind_of_number(said: set[str], text: str) -> Heading | None:
    if "other" in said and not re.search("(?i)user|school", text):
        return None
    if said & {"pupil", "school's"} or ("number" in said and said & {"id", "identifier"}):
        return Heading.STUDENT_NUMBER
    if "identifier" in said:
        return Heading.IDENTIFIER
    return Heading.ID if "id" in said else Heading.NUMBER


def is_total(name: str) -> bool:
    """Whether this is about the whole class, where a name would stand.

    >>> is_total("Class average"), is_total("24 leerlingen"), is_total("Max")
    (True, True, False)
    """
    said = senses(name)
    return bool(said & {"total", "pupils"}) and "unknown" not in said


def is_dummy(name: str) -> bool:
    """Whether this is the student as whom a teacher tries out a site."""
    return senses(name) == {"test", "pupil"} or "previewuser" in name.lower()


def says_name(text: str) -> bool:
    """Whether this is a heading of names beyond doubt, and not somebody called Given or Nom."""
    said = senses(text)
    return bool(said & {"name", "first name", "pupil", "pupils"}) and "unknown" not in said


def is_title(text: str) -> bool:
    """Whether this names a class or a list, and not somebody such as Franz List."""
    words = text.split()
    is_like_a_name = len(words) == 2 and words[0].isalpha() and senses(words[0]) == {"unknown"}
    return bool(senses(text) & {"class", "list", "pupils"}) and not is_like_a_name


def is_staff(role: str) -> bool:
    said = senses(role)
    return "staff" in said and ("pupil" not in said or "assist" in role.lower())


def is_pupil(role: str) -> bool:
    return senses(role) == {"pupil"}
