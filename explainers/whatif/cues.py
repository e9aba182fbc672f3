"""The words that say what to do, by meaning. Everything else in a message is the input's own text, or new."""

from explainers.english import word_set
from explainers.whatif.phrases import ANY, QUOTED, phrase

BE = "((would|will|should|could|to|had|has|have|were to|was to|just|now|actually)* (be~|get~))"
NOT_BE = "(isnt|arent|wasnt|werent|hadnt been|be~ (not|never|no longer)|had (not|never) been)"
REPLACE = (
    "(replace~|change~|swap~|switch~|substitute~|sub~|exchange~|turn~|alter~|trade~|set~|update~|edit~|correct~|fix~"
    "|convert~|rename~|modify~|flip~|bump~|raise~|lower~|increase~|decrease~|reduce~|soften~|strengthen~|weaken~|tone~"
    "|upgrade~|downgrade~|reword~|rephrase~|rewrite~|overwrite~|transform~|amend~|adjust~|tweak~|revise~|shorten~|go~)"
)
PARTICLE = "(out|up|down|over|back)"
TO = "(to (say|read|be)?|with|w /?|for|into|by|as|→|=|so that? it (says|reads|is|becomes))"
BECOME = f"(({BE}|should|could|would|will|had|were to|was to)? (become~|(turn~|change~) (into|to))|→|=|>)"
SAY = "(say~|read~|write~|use~|put~|type~|try~|state~|go~ (with|for)|pick~|choose~|mention~|claim~|ask~|mean~|spell~)"
CALL = (
    "((call~|describe~|rate~|give~|make~) (it|this|them|him|her|that) as?|described as|called|(be~|ask~|talk~) about)"
)
INSTEAD_OF = (
    "((instead of|insteadof|in stead of|rather (than|then)|in (the? place|lieu) of|as opposed to"
    "|to replace|replacing) (just|only|plain)?)"
)
IN_ITS_PLACE = "(instead|there|in (its|their) place|in there)"
TAKE = "(take~|leave~|cut~|cross~|strike~|throw~|edit~|pull~|rip~|chop~|scratch~|knock~|blank~|strip~|lop~|trim~)"
_DELETE = (
    "(remove~|delete~|drop~|cut~|omit~|erase~|strike~|scrap~|lose~|ditch~|skip~|kill~|strip~|exclude~|eliminate~|nix~"
    "|axe~|discard~|trim~|chop~|scratch~|ignore~|hide~|mask~|redact~|forget~|toss~|zap~|wipe~|dump~"
    "|yank~|nuke~|bin~|junk~|purge~|excise~|censor~|subtract~|del|rm)"
)
AWAY = "(out|off|away)"
REMOVE = (
    f"({_DELETE}|{TAKE} {AWAY}|(get~|got) rid of|do~ (away with|without)|without|w / o|minus|sans"
    "|(dont|didnt|doesnt|hadnt|never|not|without|no longer) (say~|include~|have~|write~|use~|contain~|add~|put~)"
    f"|there ({BE} no|{NOT_BE} (a|an|any)?)|(it have~|with) no)"
)
UNMENTION = (
    "((dont|didnt|doesnt|hadnt|never|not|without|no longer) (mention~|talk~ about|bring~ up)"
    "|(there be~)? no mention of)"
)
GONE = (
    f"({BE}? ({_DELETE}|{TAKE} {AWAY}|gone|missing|absent|disappear~|vanish~|go~ away)|(has to|should|can|must) go"
    f"|({NOT_BE}|not) (there|included|present|mentioned|used|said|in (it|there|the {ANY})|(an|a"
    "|one of the|among the|in the)"
    " (option~|choice~|answer~))|(didnt|did not) (exist|appear))"
)
ADD = (
    "((add~|insert~|append~|include~|put~ in|stick~|throw~|tack~|slip~|place~|attach~|pop~|slap~|squeeze~"
    "|drop~ in|toss~ in|chuck~|inject~|slot~|plus|\\+|also (say~|mention~|write~|have~)) in?"
    "|(tack~|stick~|slap~|throw~) on)"
)
BEFORE = "((right|just|directly|immediately)? (before|in front of|infront of|ahead of|preceding|prior to|b4))"
AFTER = "((right|just|directly|immediately)? (after|behind|following))"
_AT = "(at|to|on|onto|in|as) the? very?"
AT_START = f"({_AT} (start|beginning|front|top|opening|first (sentence|line|word))|up (front|top)|upfront)"
AT_END = f"({_AT} (end|back|bottom|ending|(last|final|closing) (sentence|line|word))|afterwards)"
TEXT = (
    "(text|review|input|message|comment|post|tweet|sentence|thing|passage|headline|email|article|story"
    "|statement|version)"
)
IT = f"(it|this|that|things|everything|all of it|it all|(the|my|this|that) (whole|entire|full)? {TEXT})"
UNIT = "(word~|phrase~|term|text|sentence|line|bit|part|expression|adjective|adverb|verb|noun|name|number|clause)"
EVERYWHERE = (
    "(everywhere|throughout|globally|all over|(in|at)? (both|all|every|each) (times|places|cases|spots|occurrences"
    "|instances|fields|time|place)|(wherever|everywhere|every time|each time) it (appears|occurs|is)"
    "|in (both|all|each|every) the? (sentence~|text~|field~|part~|of them)?|all of them)"
)

# The start of a supposition: whatever comes before it is only a way of asking.
SUPPOSE = word_set("if suppose supposing imagine assume assuming pretend when whatif : , . ? ! - — –")
CHAT = word_set(
    "what whats wat how about if whatif suppose supposing imagine assume assuming pretend say lets let us me i id im we"
    " you u it the a that this they he she someone and but so or now then next also ok okay alright right hmm hm well o"
    "h"
    " hey hi yes yeah cool great nice thanks please pls plz just simply maybe perhaps actually instead can could would"
    " will should do does did had have has were was is be to try trying see show tell check test run happen happens"
    " want wanna like wonder wondering curious go ahead again with for of one more time same still there about"
    " model text review author writer reviewer user person customer input , . ? ! : ; - — – ( ) & + /"
)
# Words that a reading must account for: ignoring one would make a different change.
OPERATION = (
    "(replace~|swap~|substitute~|remove~|delete~|omit~|erase~|insert~|append~|prepend~|add~|change~|switch~|drop~"
    "|without|→)"
)
JOINERS = word_set("and , ; . then also plus but & + while ? !")

_POLITE = (
    "(please|pls|plz|thanks|thank you|thx|ty|for me|if (possible|you can)|instead|respectively|this time"
    "|for (example|instance)|or something|, (ok"
    "|okay|maybe|perhaps|say))"
)
_OUTCOME = (
    "(happen~|change~|flip~|predict~|prediction|model|classifier|label|answer|result|score|verdict"
    "|outcome|output|matter"
    "|difference|different|still|say~|think~|get~|help~|affect~|sentiment|confidence|positive|negative|then|now|do~|be)"
)
_ASKS = "(would|wouldnt|will|does|do|is|what|whats|how)"
_STOP = "(,|.|\\?|!|;|:|-|—|–)"
NEEDS_MORE = phrase(
    "(with|to|by|into|for|the|a|add|append|remove|delete|drop|replace|swap|without|no|not|many|be~|say~|→)"
)
HOLDS_REQUEST = phrase(
    f"{ANY}* ({QUOTED}|→|instead of|rather than|without|replace~|remove~|delete~|swap~|add~|what about|how about"
    f"|(what|happen~|change~|do|say|be|still {ANY}|flip|matter) (if|when|with) {ANY}|change~ {ANY}+ to {ANY}) {ANY}*"
)
# "Would removing it | change the result?"
ASKS_WHETHER = phrase(f"{ANY}* (would|will|does|do|did|could|can|might|is|whether|if) (just|simply)? {ANY}+")
ITS_EFFECT = phrase(
    "((flip~|change~|affect~|alter~|fix~|sway~|fool~|move~|shift~|do~)"
    f" (it|anything|things|much|(the|its|your) {ANY}? ({_OUTCOME}|mind))|make~ (a|any|much) {ANY}? difference|matter~"
    f"|(make~|turn~) (it|this|the {ANY}) (more|less)? (positive|negative|neutral|flip|change)|(be"
    f"|is)? enough (to {ANY}+)?)"
    f" (at all)? {_STOP}*"
)
CLOSING = phrase(
    f"({_STOP}|{_POLITE})* (then \\?|then what \\??|what then \\??|{_STOP} then"
    f"|{_STOP} (and|then|so)* {_ASKS} {ANY}* {_OUTCOME} {ANY}*|{_STOP} (still|same|any) {ANY}+ \\?"
    f"|(would|will|does) (it|that|this|you|the) {ANY}* {_OUTCOME} {ANY}*"
    f"|((what|how) (would|will|does|do|happens)|how (confident|sure|much)) {ANY}*"
    "|(and|then|and then|to|,|.) (lets|just)? (see|check|tell me|show me|let me know|find out|explain)"
    f" ((what|if|whether|how|why|the {ANY}? {_OUTCOME}) {ANY}*)?"
    f"|(and|then|and then) (rerun|re-run|run|try|predict|classify|score|test|recheck) (it|that)? again? {_STOP}*"
    f"|(and|but|,) (keep~|leave~) (the rest|everything else) {ANY}*)?"
)
