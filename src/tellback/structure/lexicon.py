"""The closed word lists behind the rules. None is of first names: no rule depends on what people are called."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FIRST_PERSON = words("i me my mine myself")
FIRST_PERSON_PLURAL = words("we us ourselves")
SECOND_PERSON = words("you your yours yourself")
THIRD_PERSON = {
    **dict.fromkeys(words("he him his himself"), "he"),
    **dict.fromkeys(words("she her hers herself"), "she"),
    **dict.fromkeys(words("it its"), "it"),
    **dict.fromkeys(words("they them their theirs"), "they"),
}
POSSESSIVES = words("my mine your yours his hers its their theirs")
GROUP_ADDRESS = words("guys all both two three everyone everybody folks people team girls boys ladies friends anyone")

MEN = words(
    """man guy boy father dad daddy papa brother son husband hubby boyfriend bf uncle nephew grandpa grandfather
    grandad grandson king prince gentleman mr mr. sir lord fiance fiancé waiter actor businessman chairman"""
)
WOMEN = words(
    """woman girl lady mother mom mum mommy mummy mama sister sis daughter wife girlfriend gf aunt auntie niece
    grandma granny grandmother granddaughter queen princess mrs mrs. ms ms. miss fiancee fiancée waitress actress"""
)
PEOPLE = words(
    """person people parent children friend boss manager colleague coworker teacher professor prof doctor dr dr.
    dentist nurse vet neighbour neighbor roommate flatmate landlord cousin baby kid child partner client customer
    student driver lawyer director president minister author writer artist singer player coach owner assistant
    secretary officer supervisor designer engineer developer plumber mechanic user ex leader candidate patient ceo
    agent tutor"""
)
PETS = words("dog cat puppy kitten horse hamster")
TIMES = words(
    """monday tuesday wednesday thursday friday saturday sunday january february march april may june july august
    september october november december today tomorrow yesterday tonight christmas easter morning afternoon evening
    night day week weekend month year time moment minute hour days weeks months years times minutes hours"""
)
# Nouns that name nothing by themselves.
VAGUE_NOUNS = words("thing things stuff one ones lot lots bit kind sort way rest thanks god sorry wtf")

MODALS = {
    **{modal: modal for modal in words("will would can could may might must should")},
    "shall": "will",
    "d": "would",
    "ought": "should",
}
# Verbs that are modals before an infinitive: "going to leave", "have to leave".
SEMI_MODALS = {
    "going": "will",
    "supposed": "should",
    "ought": "should",
    **dict.fromkeys(words("have has got need needs"), "must"),
}
HEDGES = words("maybe perhaps probably possibly hopefully")
NEGATIONS = words("not never neither")
CONDITIONS = words("if unless whether")
OCCASIONS = words("when whenever once until till before after")
OPINION_VERBS = words("think thinks guess suppose believe believes reckon hope hopes hoping assume suspect bet expect")
# What follows these verbs is not claimed to be so.
UNCOMMITTED_VERBS = words(
    """doubt doubts doubted wonder wonders wondering wondered wish wishes wished imagine pretend pretends pretended
    ask asks asked deny denies denied dreamt dreamed thought"""
)
NEVER_ORDERED = words("like need want hope suppose reckon bet")
# Verbs whose dropped subject is "it", not "I": "sounded good".
IMPERSONAL_VERBS = words(
    """seem seemed sound sounded look looked happen happened depend depended work worked turn turned take took cost
    like matter mean meant make help helped start started end ended go went come came"""
)
# Set phrases that look like clauses and report no action.
FORMULAS = frozenset(
    tuple(phrase.split())
    for phrase in (
        "you know", "you welcome", "you see", "i mean", "i see", "i know", "i think", "i guess", "i suppose", "i say",
        "we see", "see you", "thank you", "thank god", "bless you", "excuse me", "come on", "hang on", "hold on",
        "take care", "guess what", "mind you", "believe me", "trust me", "go on", "go ahead", "look", "see", "wait",
        "listen", "say", "guess", "imagine", "sorry", "please", "thank", "damn", "fuck", "got it", "enjoy",
    )
)  # fmt: skip
# A sentence made only of these words holds neither a triple nor anything a pronoun could refer to.
EMPTY_WORDS = words(
    """yeah yes yep yup no nope ok okay kay alright right so well oh ah and but or then sure great good fine cool nice
    true thanks thank hi hello hey bye haha lol wow exactly really very too just like now it that this s is not the a
    of course mean know see think i you"""
)
# Capitalised at the start of a sentence, these are verbs even where a speaker bears the name.
VERBS_AND_NAMES = words("will may can mark bill pat rob sue chase grant drew hope don skip chuck wade")
PERCEPTION_VERBS = words("see hear believe imagine remember feel understand guess")
