"""A content folder with a new element, buffs, spells, a unit and an item."""

from fracas.engine.registry import find_mode

ARENA = """
advantage_percent = 130
[elements]
air = ["earth"]
[buffs]
rage = { dealt_percent = 150, taken_percent = 110 }
leech = { steals_percent = 50 }
thorn_mail = { returns_percent = 60 }
venom = { lp_per_turn = -150 }
unworn = { neutral = true }
"""
HEROES = """name,element,pow,defense,leth,crtr,lp,buffs,skill
Gale,Air,250,900,1500,25,950,,Rage
Tick,water,240,900,500,15,1000,,leech
Briar,earth,230,1500,0,10,1000,,Thorn mail
Asp,air,240,600,500,20,900,"thorn mail, leech",venom
Ash,fire,250,900,1500,25,950,,attack
"""
ARMY = """
[spells]
meteor = { kind = "blast", damage = 600, platoons = 2 }
blizzard = { kind = "blast", damage = 350, platoons = 4 }
mend = { kind = "heal", heal = 40 }
dirge = { kind = "howl", percent = 35 }
hush = { kind = "silence", percent = 50 }
unknown_lore = { kind = "roots", percent = 5 }
"""
UNITS = """Starcaller,6,180,4400,30,500,false,meteor
Bard,4,24,900,31,28,false,mend dirge hush
Colossus,8,100000,10000000,50,100,false,
Moon,8,1,1,1,999999,false,
"""
ITEM = """
[items.doom]
kind = "weapon"
level = 1
cost = 1
range = [1, 20]
effects = [{ type = "damage", value = [5000, 5000] }]
"""


def write_new_rules(folder):
    def shipped(mode, name):
        return (find_mode(mode).content_folder / name).read_text("utf-8")

    files = {
        "arena.toml": ARENA,
        "heroes.csv": HEROES,
        "army.toml": ARMY,
        "units.csv": shipped("army", "units.csv") + UNITS,
        "royale.toml": shipped("royale", "royale.toml") + ITEM,
    }
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    return folder
