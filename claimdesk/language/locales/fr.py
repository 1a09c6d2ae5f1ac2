"""French."""

from claimdesk.language.locales.base import Locale

LOCALE = Locale(
    code="fr",
    stemmer="french",
    stop_words="""le la les l un une des de du d à au aux en dans avec par pour et ou que qu qui se s son sa ses est
    sont était a ont été ne n pas comme plus mais ce c cette ces il elle ils très y sans sur entre aussi""",
    abbreviations="mm mme mlle dr pr me st ste av bd art env cf vs",
    decimal_comma=True,
    months="janvier; février; mars; avril; mai; juin; juillet; août; septembre; octobre; novembre; décembre",
    scales="million: million, millions, million de, millions de; billion: milliard, milliards, milliard de, "
    "milliards de, md, mds; trillion: billion, billions, billions de; million euros: million d'euros, "
    "millions d'euros; billion euros: milliard d'euros, milliards d'euros; percent: pour cent",
    grammar="""
    the: le, la, les, l'; a: un, une; some: certains, certaines, quelques; of: de, d', des; of the: du
    in: à, en, dans; in the: au, aux; with: avec; without: sans; by: par; for: pour; and: et; or: ou; but: mais
    however: cependant, toutefois, pourtant; although: bien que; while: tandis que, alors que
    because: parce que, parce qu', car, à cause de, en raison de; that: que, qu'; who: qui
    as: comme, en tant que, en tant qu'; on: sur; between: entre; since: depuis; until: jusqu'en, jusqu'à, jusqu'au
    before: avant; after: après; during: pendant, lors de, lors du; against: contre; : se, s', ne, n', y
    also: aussi, également; only: seulement, uniquement; all: tout, toute, tous, toutes; if: si, s'il

    is: est, se trouve, se situe; are: sont; was: était, fut, a été; were: étaient, furent, ont été
    has: a, compte, possède; have: ont; had: avait, avaient, a eu, comptait; been: été; there is: il y a, il existe
    there was: il y avait, il y a eu; will be: sera, seront; was born: est né, est née, naquit
    died: est mort, est morte, est décédé*, sont morts, mourut; can: peut, peuvent

    not: pas; never: jamais; no: aucun, aucune, pas de, pas d'; nothing: rien; nor: ni; is no longer: n'est plus
    are no longer: ne sont plus; has no longer: n'a plus; now: maintenant, désormais; currently: actuellement
    current: actuel, actuelle; still: encore, toujours; former: ex, ancien, ancienne

    I: je, j', moi; we: nous; my: mon, ma, mes; our: notre, nos; you: tu, vous; your: votre, vos; he: il, lui
    she: elle; they: ils, elles; its: son, sa, ses; their: leur, leurs; this: ce, c', cet, cette, ceci, cela, ça
    these: ces; here: ici; today: aujourd'hui; yesterday: hier; tomorrow: demain
    last year: l'année dernière, l'an dernier; last month: le mois dernier; last week: la semaine dernière

    said: a dit, ont dit, déclaré, indiqué, expliqué, ajouté, précisé, raconté
    says: dit, disent, disant, déclare, déclarent, explique, indique
    claimed: affirm*, assuré, assure, assurent, prétend*, soutient que, soutenu que; alleged: allég*, allègu*, dénonc*
    accused: accus*; insisted: insist*; believe: croit, croient, cru, pense, pensent, estime, estiment
    suspected that: soupçonn*; suggested: suggér*, suggèr*; warned that: averti*
    denied that: nié, nie, nient, démenti, dément; tweeted: tweeté; written: écrit; announced: annoncé
    according to: selon, d'après, à en croire; rumour: rumeur*; myth: mythe; hoax: canular, intox, infox
    allegedly: prétendument, présumé*, soi-disant; reportedly has: aurait, auraient; reportedly is: serait, seraient
    could: pourrait, pourraient, peut-être
    plans to: prévoit, prévoient, envisage*, projette*, veut, veulent, espère*, devrait, devraient
    promised to: promis, promet*; proposed to: proposé, propose, proposent; false: faux, fausse, fausses, mensonge
    falsely: à tort, faussement; misleading: trompeu*; evidence: preuve, preuves

    more than: plus de, plus d', plus que; less than: moins de, moins d', moins que; at least: au moins
    at most: au plus, au maximum; just over: un peu plus de; nearly: presque, près de, près d'
    about: environ, quelque, autour de; more: plus, de plus; the most: le plus, la plus, les plus
    fewer: moins, de moins; half: la moitié, moitié; a third: un tiers; two thirds: deux tiers; a quarter: un quart
    times: fois; percentage points: points de pourcentage; pounds: livres sterling; metres: mètre, mètres
    kilometres: kilomètre*; square kilometres: kilomètres carrés; feet: pieds; year: an, année; years: ans, années
    months: mois; days: jours; a day: par jour; a year: par an; hours: heures

    rose: a augmenté, ont augmenté, a progressé, a grimpé, a bondi
    rose by: a augmenté de, a augmenté d', ont augmenté de, a progressé de, a bondi de
    fell: a baissé, ont baissé, a diminué, ont diminué, a chuté, a reculé
    fell by: a baissé de, a baissé d', ont baissé de, a diminué de, a diminué d', a chuté de, a chuté d', a reculé de
    doubled: doublé; tripled: triplé; halved: a diminué de moitié, a baissé de moitié, divisé par 2, divisée par 2
    United States: États-Unis, Etats-Unis; United Kingdom: Royaume-Uni; Netherlands: Pays-Bas; UN: ONU; NATO: OTAN
    EU: UE; WHO: OMS
    """,
)
