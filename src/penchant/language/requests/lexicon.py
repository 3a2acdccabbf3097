"""What everyday English words mean for a search. Nothing here is about one catalogue."""

from typing import NamedTuple

from penchant.domain.roles import PRICE_WORDS, RATING_WORDS
from penchant.domain.words import WORD, stem
from penchant.language.matching import singular


def word_set(text: str) -> frozenset[str]:
    return frozenset(map(singular, text.split()))


FUNCTION_WORDS = word_set(
    """a about actually after again all also am an and another any anyone anything anywhere are aren
    around as at be because been before being both but by can cannot cant could couldn d did didn do
    does doesn doesnt doing don done dont down each either else even ever every everything few for
    from further had has have having he her here hers him his how however i id if ill im in instead
    into is isn it its ive just ll lot m many may maybe me might mine more most much must my myself
    near nearby neither never no nor not nothing now of off oh ok okay on once one only or other our
    out over own per perhaps pls plz quite rather re really s same shall she should so some
    something somewhere sorry still such t than that thats the their them then there these they this
    those tho though through to too u under until up us ve very w was we well were what whatever
    whats when where whether which whichever while who why will with within without won wont would
    wouldn yeah yes yet you your"""
)
ERRAND_WORDS = word_set(
    """able available bit book bring buy check choice choose come contain containing eat fancy feel
    feeling find fine get give go going gonna good got great hello help hey hi idea interested keen
    keep kind know let like liked located look looking love lovely made make mean meant need new
    nice offer option order perfect pick place please prefer preferably put recommend right say
    search searching see sell send show sort sound stand stuff style suggest suggestion suit
    suitable take tell thank thing think time today tonight try trying type use wanna want wanted
    way wear wish wonderful favorite favourite preferred hmm lol meh nah nope tbh ugh"""
)
"""Words that any request may hold, whatever it is for."""
COMMON_WORDS = FUNCTION_WORDS | ERRAND_WORDS
TIME_WORDS = word_set("already ago last yesterday week month year")
IDLY_NEGATED = word_set(
    """believe biggie bother bothered care certain clue decide decided deal doubt fan fuss fussed
    hurry issue matter mind object particular picky plan planned preference problem remember rush
    special specific sure understand urgent wait worry worried"""
)
"""After "no" or "not", these rule nothing out."""
NAME_FILLERS = FUNCTION_WORDS | word_set(
    "allowed available count good included level num number offer range serve service total"
)
"""Words in the name of an attribute that do not say what it is."""

TOPICS = {
    "price": word_set("afford budget spend pay money") | PRICE_WORDS,
    "weight": word_set("weight weigh weighing mass"),
    "rating": word_set("review reviewed") | RATING_WORDS,
    "people": word_set(
        "people person guest fit sleep seat seater passenger player man adult berth group us"
    ),
    "bedrooms": word_set("bed bedroom room br"),
    "bathrooms": word_set("bath bathroom"),
    "duration": word_set("duration runtime long last"),
    "size": word_set("size screen display area"),
    "volume": word_set("volume capacity hold"),
    "width": word_set("width wide"),
    "height": word_set("height tall high"),
    "length": word_set("length long"),
    "distance": word_set("distance away"),
    "date": word_set("date year released release published launched added built"),
    "spice": word_set("spice spiced spiciness heat"),
    "calories": word_set("calorie kcal"),
    "battery": word_set("battery charge"),
    "storage": word_set("storage space"),
    "memory": word_set("memory ram"),
    "speed": word_set("speed"),
    "noise": word_set("noise"),
    "power": word_set("power wattage"),
    "brightness": word_set("brightness lumen"),
    "age": word_set("age aged old"),
    "brand": word_set("brand make manufacturer"),
    "colour": word_set("colour color"),
    "place": word_set("city town area location neighbourhood neighborhood region destination"),
}
"""The words by which people speak of an attribute. Its name has one of them."""


class Adjective(NamedTuple):
    topics: tuple[str, ...]
    """What it can measure, likeliest first. A topic after "-" runs the other way."""
    high: bool


def _adjectives(*rows: tuple[str, str, str]) -> dict[str, Adjective]:
    return {
        word: Adjective(tuple(topics.split()), bool(high))
        for topics, *sides in rows
        for high, words in enumerate(sides)
        for word in words.split()
    }


ADJECTIVES = _adjectives(
    ("price", "cheap inexpensive affordable", "expensive dear pricey pricy costly steep"),
    ("weight calories", "light lightweight", "heavy"),
    ("size volume people bedrooms width length storage", "small compact", "big large roomy"),
    ("duration length height", "short", "long"),
    ("date", "old", "new recent"),
    ("clock date", "early soon", "late"),
    ("distance", "near close", "far"),
    ("duration", "quick", ""),
    ("speed -duration", "slow", "fast"),
    ("spice", "mild", "spicy hot"),
    ("calories", "", "calorific"),
    ("noise", "quiet", "loud"),
    ("width", "narrow", "wide"),
    ("height", "", "tall"),
    ("brightness", "dim", "bright"),
    ("power", "", "powerful"),
    ("rating", "bad", "good"),
    ("", "low little", "high much"),
)
IRREGULAR = {
    "better": ("good", "more"),
    "best": ("good", "most"),
    "top": ("good", "most"),
    "worst": ("bad", "most"),
    "more": ("much", "more"),
    "most": ("much", "most"),
    "less": ("little", "more"),
    "fewer": ("little", "more"),
    "least": ("little", "most"),
    "fewest": ("little", "most"),
}


class Ladder(NamedTuple):
    rungs: tuple[tuple[str, ...], ...]
    """The names of each level, from the lowest."""
    first_high: int


def _ladder(text: str, first_high: int) -> Ladder:
    return Ladder(tuple(tuple(rung.split(", ")) for rung in text.split("; ")), first_high)


LADDERS = {
    "price": _ladder(
        "free; cheap, inexpensive, budget, low, economy, $, £, €; "
        "moderate, moderately, reasonable, reasonably, average, mid, mid-range, medium, "
        "$$, ££, €€; "
        "expensive, pricey, costly, high, upscale, $$$, £££, €€€; "
        "very expensive, luxury, $$$$, ££££, €€€€",
        first_high=3,
    ),
    "spice": _ladder(
        "none, no, not spicy; mild, low; medium; hot, spicy, high; very hot, extra hot", 2
    ),
    "size": _ladder("xs, extra small; s, small; m, medium; l, large; xl, extra large; xxl", 3),
}
"""Values that are levels of a topic, so that "cheaper" works on a price range too."""

OPPOSITES = {
    one: others.split()
    for one, others in {
        "hot": "cold chilled",
        "indoor": "outdoor outdoors outside",
        "outdoor": "indoor indoors inside",
    }.items()
}
"""The words that ask for a flag to be false, by a word of its name."""
SYNONYMS = [
    *LADDERS["size"].rungs,
    ("men", "mens", "male", "gents"),
    ("women", "womens", "female", "ladies"),
    ("kids", "children", "child", "junior"),
    ("grey", "gray"),
    ("vegetarian", "veggie"),
    ("vegan", "plant based"),
    ("starter", "appetizer", "appetiser"),
    ("main", "main course", "entree"),
    ("dessert", "pudding"),
    ("drink", "beverage"),
    ("jumper", "sweater", "pullover"),
    ("jacket", "coat"),
    ("trainers", "sneakers"),
    ("trousers", "pants"),
    ("sofa", "couch", "settee"),
    ("backpack", "rucksack"),
    ("phone", "mobile", "cell phone", "smartphone"),
    ("tv", "television", "telly"),
    ("film", "movie"),
    ("bike", "bicycle"),
]
"""Other names for a kind or a value, mostly British and American."""
ACTIVITIES = {
    verb: tuple(things.split())
    for verbs, things in {
        "watch watching": "film series",
        "read reading": "book",
        "listen listening hear": "music podcast",
        "eat eating": "meal",
        "wear wearing": "clothes",
        "stay staying": "hotel",
    }.items()
    for verb in verbs.split()
}
"""What is asked for in "something to read"."""
SHADES = {
    shade: shades.split()[0]
    for shades in (
        "red crimson scarlet burgundy maroon",
        "blue navy azure turquoise teal",
        "green olive khaki sage emerald",
        "yellow mustard",
        "brown tan",
        "purple violet lilac mauve",
        "grey gray charcoal",
        "white ivory",
        *("black", "pink", "orange", "beige", "gold", "silver"),
    )
    for shade in shades.split()
}
"""The basic colour of each shade."""


def telling_stems(text: str) -> set[str]:
    """The stems of the words that say what a text is about."""
    return {stem(word) for word in WORD.findall(text.lower()) if singular(word) not in COMMON_WORDS}
