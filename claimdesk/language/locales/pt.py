"""Portuguese."""

from claimdesk.language.locales.base import Locale

LOCALE = Locale(
    code="pt",
    stemmer="portuguese",
    stop_words="""o a os as um uma de do da dos das em no na nos nas ao aos à às com por pelo pela para e ou que se
    seu sua é são foi foram era está estão tem não como mais mas este esta isso já muito há sem sobre entre também""",
    abbreviations="sr sra srta dr dra prof profa eng av pág art aprox dep gen exmo exma sto sta vs",
    decimal_comma=True,
    months="janeiro; fevereiro; março; abril; maio; junho; julho; agosto; setembro; outubro; novembro; dezembro",
    scales="million: milhão, milhões, milhão de, milhões de; billion: bilhão, bilhões, bilhão de, bilhões de, "
    "mil milhões, mil milhões de; trillion: trilhão, trilhões, trilhão de, trilhões de, bilião, biliões, "
    "biliões de; percent: por cento; Rio de Janeiro: Rio de Janeiro",
    grammar="""
    the: o, a, os, as; a: um, uma; some: uns, umas, alguns, algumas; of: de; of the: do, da, dos, das
    to the: ao, aos, à, às; in: em; in the: no, na, nos, nas; in a: num, numa; with: com; without: sem; by: por
    by the: pelo, pela, pelos, pelas; for: para; and: e; or: ou; but: mas; however: porém, no entanto, contudo
    although: embora; while: enquanto; because: porque, devido a, por causa de; that: que; as: como; about: sobre
    between: entre; since: desde; until: até; before: antes de; after: depois de, após; during: durante
    against: contra; : lhe, lhes; also: também; only: só, apenas, somente; all: todo, toda, todos, todas; if: se

    is: é, está, fica; are: são, estão; was: foi, era, esteve, estava; were: foram, eram, estiveram, estavam
    has: tem, possui, conta com; have: têm, possuem; had: teve, tinha, tiveram, tinham, havia; been: sido
    there is: há; there was: houve; will be: será, serão; was born: nasceu; died: morreu, morreram, faleceu
    can: pode, podem; Sao Paulo: São Paulo

    not: não, tampouco; never: nunca, jamais; no: nenhum, nenhuma; nobody: ninguém; nothing: nada; nor: nem
    no longer: já não, não mais; now: agora; currently: atualmente; current: atual; still: ainda
    former: ex, antigo, antiga

    I: eu; we: nós, a gente, somos, estamos, temos; my: meu, meus, minha, minhas; our: noss*; you: tu, você, vocês
    he: ele; she: ela; they: eles, elas; his: dele; her: dela; its: seu, seus, sua, suas
    this: este, esta, isto, esse, essa, isso; in this: neste, nesta, nesse, nessa; of this: deste, desta, desse, dessa
    these: estes, estas, esses, essas; here: aqui; today: hoje; yesterday: ontem; tomorrow: amanhã
    last year: ano passado; last month: mês passado; last week: semana passada

    said: disse, disseram, dito, declarou, declararam, comentou, contou, explicou, relatou, acrescentou, apontou
    says: diz, dizem, dizendo, declara; claimed: afirm*, garantiu, garante, assegur*, sustentou
    alleged: alega*, alegou, denunci*; accused: acus*; insisted: insist*
    believe: acredit*, crê, creem, acha, acham, pensa, pensam; suspected that: suspeit*; suggested: suger*
    warned that: alertou, advertiu; denied that: negou, nega, negam, negaram, desment*; tweeted: tuit*
    wrote: escreveu; announced: anunciou, anunciaram; according to: de acordo com, conforme, na opinião de
    rumour: rumor*; myth: mito; hoax: boato, boatos; allegedly: supost*, alegadamente
    reportedly has: teria, teriam, terá, terão, haveria; reportedly is: seria, seriam, estaria, estariam
    could: poderia, poderiam, poderá, poderão, talvez, possivelmente, pode ter
    plans to: planej*, planeia*, prevê, pretende*, quer, querem, espera que, esperam, deverá; promised to: promet*
    proposed to: propôs, propõe*; false: falso, falsa, falsos, falsas, mentira; falsely: falsamente
    misleading: enganos*; evidence: provas; the second: o segundo; in the second: no segundo
    of the second: do segundo; its second: seu segundo; according to: segundo

    more than: mais de, mais que, mais do que; less than: menos de, menos que, menos do que
    at least: pelo menos, ao menos, no mínimo; at most: no máximo; just over: pouco mais de; nearly: quase
    about: cerca de, aproximadamente, em torno de, por volta de; more: mais, a mais; fewer: menos, a menos
    than: do que; half: metade, a metade; a third: um terço; two thirds: dois terços; a quarter: um quarto
    in every: em cada; times: vezes; percentage points: pontos percentuais; dollars: dólar*; pounds: libras
    metres: metro, metros; kilometres: quilômetro*, quilómetro*
    square kilometres: quilômetros quadrados, quilómetros quadrados; mile: milha, milhas; feet: pés; tonnes: tonelada*
    year: ano; years: anos; months: meses; days: dias; a day: por dia, ao dia; a year: por ano, ao ano; hours: horas

    rose: subiu, subiram, aumentou, aumentaram, cresceu, cresceram
    fell: caiu, caíram, diminuiu, diminuíram, baixou, baixaram, desceu, recuou
    doubled: dobrou, dobraram, duplicou, duplicaram; tripled: triplicou, triplicaram
    halved: caiu pela metade, caíram pela metade, caiu para metade; United States: Estados Unidos, EUA
    American: norte-american*, estadunidense*; United Kingdom: Reino Unido; Netherlands: Países Baixos; UN: ONU
    NATO: OTAN; EU: UE; WHO: OMS
    """,
    drops_subjects=True,
)
