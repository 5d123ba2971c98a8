"""The words that the tokenizer's rules would cut wrongly, each with its right tokens."""

from itertools import product

TITLES = """
    Adm Capt Cmdr Col Cpl Det Dr Fr Gen Gov Hon Lt Maj Messrs Mr Mrs Ms Mt Pres Prof Rep Reps Rev
    Sen Sens Sgt Supt cf dr eg ie mr mrs viz vs
"""
ABBREVIATIONS = f"""{TITLES}
    Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Mon Tue Tues Thu Thur Thurs Fri
    Ala Ariz Ark Calif Colo Conn Fla Ga Kan Ky Md Mich Minn Mont Neb Nev Okla Ore Pa Tenn Va Wis
    Apt Assn Attn Ave Blvd Bros Co Corp Dept Eq Esq Fig Figs Ft Inc Jr Ln Ltd Nos Ph.D Rd Sq Sr St
    Univ Vol al approx co dept esp etc ext inc incl pp
"""

# Contractions that are typed without their apostrophe: hosts, and what each may take. A + is a cut.
_ASKING = "what when where why how there"
_CONTRACTIONS = {
    "i": "m m+a 'm+a ve ll+ve",
    "he she we": "ll+ve",
    "he": "s d",
    "she": "s",
    "we might must not": "ve",
    f"you it they who that this these those {_ASKING}": "ll ll+ve d",
    f"you they these those {_ASKING}": "re ve",
    "who": "ve",
    "who what where there that this": "s",
    "ca could do does did had may might must need ought sha should wo would": "nt nt+ve",
    "ai are is was were have has dare": "nt",
}
_EITHER_CASE = """
    can+not gon+na got+ta wan+na doin' goin' havin' lovin' nothin' nuthin' somethin' ol'
"""
_AS_WRITTEN = """
    When+s Why+s How+s y+all c'm+on out+ta 'em 'll 'nuff 's 'S 're 'd 'bout 'cause 'Cause 'cos 'Cos
    'coz 'Coz 'cuz 'Cuz w/
"""
_SIGNS = r"""
    C++ -> <space> \") <3 <33 <333 </3 ><(((*>
    :) :)) :))) :-) :-)) :-))) :') :'-) :o) ;) ;-) =) 8-) :] :-] =] :} :-} :> :-> :3 :-3 =3
    :( :(( :((( :-( :-(( :-((( :'( :'-( =( =[ >:( :() :/ :-/ =/ :| :-| =| :* :-* :1
    :D :-D ;D ;-D =D 8-D :p :P :-p :x :X :-x :o :O :-o :0 :-0 >:o
    (: (-: (; (-; (= (o: (-8 )-: [: [-: [= ]=
    (^_^) (-_-) (>_<) (*_*) (._.) ^__^ ^___^ >.> <.< >.< ;_;
"""


def _special_cases() -> dict[str, tuple[str, ...]]:
    words = _EITHER_CASE.split()
    for hosts, endings in _CONTRACTIONS.items():
        words += map("+".join, product(hosts.split(), endings.split()))
    words += [*map(str.capitalize, words), *_AS_WRITTEN.split()]
    cases = [word.split("+") for word in words]
    cases += [[sign] for sign in _SIGNS.split()] + [[f"{word}."] for word in ABBREVIATIONS.split()]
    cases += [[part.upper() for part in parts] for parts in cases if len("".join(parts)) > 2]
    return {"".join(parts): tuple(parts) for parts in cases}


SPECIAL_CASES = _special_cases()
