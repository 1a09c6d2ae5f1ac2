"""Spanish."""

from claimdesk.language.locales.base import Locale

LOCALE = Locale(
    code="es",
    stemmer="spanish",
    stop_words="""el la los las un una unos unas de del a al en con por para y e o u que se su sus lo le les es son
    fue fueron era está están ha han no como más pero este esta esto ya muy hay sin sobre entre también""",
    abbreviations="sr sra srta dr dra lic ing prof gral av avda núm pág art aprox ee uu ud uds dña sto sta vs",
    decimal_comma=True,
    months="enero; febrero; marzo; abril; mayo; junio; julio; agosto; septiembre, setiembre; octubre; noviembre; "
    "diciembre",
    scales="million: millón, millones, millón de, millones de; billion: mil millones, mil millones de, "
    "millardo*; trillion: billón, billones, billón de, billones de; percent: por ciento",
    grammar="""
    the: el, la, los, las; a: un, una; some: unos, unas, algunos, algunas; of: de; of the: del; to: a; to the: al
    in: en; with: con; without: sin; by: por; for: para; and: y, e; or: o, u; but: pero, sino; however: sin embargo
    although: aunque; while: mientras; because: porque, debido a, a causa de; that: que; as: como; about: sobre
    between: entre; since: desde; until: hasta; before: antes de, antes del; after: después de, después del, tras
    during: durante; against: contra; : se, lo, le, les; also: también; only: solo, sólo, solamente, únicamente
    all: todo, toda, todos, todas; if: si; whether: acaso

    is: es, está; are: son, están; was: fue, era, estuvo, estaba; were: fueron, eran, estuvieron, estaban
    has: ha, tiene, cuenta con; have: han, tienen; had: había, habían, tuvo, tenía, tuvieron, tenían
    been: sido, estado en; there is: hay; there was: hubo; will be: será, serán; was born: nació
    died: murió, murieron, falleció; can: puede, pueden

    not: no, tampoco; never: nunca, jamás; no: ningún, ninguna, ninguno; nobody: nadie; nothing: nada; nor: ni
    no longer: ya no; now: ahora; currently: actualmente; current: actual; still: todavía, aún, sigue siendo
    former: ex, antiguo, antigua

    I: yo; we: nosotros, nosotras, hemos, somos, estamos, tenemos; my: mi, mis; our: nuestr*
    you: tú, usted, ustedes, vosotros; your: tu, tus; he: él; she: ella; they: ellos, ellas; its: su, sus
    this: este, esta, esto, ese, esa, eso; these: estos, estas, esos, esas; here: aquí; today: hoy
    yesterday: ayer, anoche; tomorrow: mañana; last year: el año pasado; last month: el mes pasado
    last week: la semana pasada

    said: dijo, dijeron, dicho, declaró, declararon, señaló, señalaron, comentó, contó, explicó, indicó, manifestó
    said: expresó, añadió, agregó; says: dice, dicen, diciendo, declara, señala, señalan
    claimed: afirm*, asegur*, sostuv*, sostien*; alleged: aleg*, denunci*; accused: acus*; insisted: insist*
    believe: cree, creen, creía*, creyó, opina, opinan, opinó, piensa, piensan; suspected that: sospech*
    suggested: sugier*, sugiri*; warned that: advirti*, adviert*
    denied that: negó, niega, niegan, negaron, desminti*, desmient*; tweeted: tuite*; wrote: escribió
    announced: anunció, anunciaron; according to: según, de acuerdo con, a juicio de; rumour: rumor*; myth: mito
    hoax: bulo, bulos; allegedly: supuest*, presunt*, al parecer; reportedly has: habría, habrían, tendría, tendrían
    reportedly is: sería, serían, estaría, estarían; could: podría, podrían, quizá*, tal vez, posiblemente, puede que
    plans to: planea*, prevé, prevén, pretende*, tiene previsto, quiere, quieren, espera que, esperan, se espera
    promised to: promet*; proposed to: propus*, propon*; false: falso, falsa, falsos, falsas, mentira
    falsely: falsamente; misleading: engaños*; evidence: pruebas

    more than: más de, más que; less than: menos de, menos que; at least: al menos, por lo menos, como mínimo
    at most: como máximo, a lo sumo; just over: poco más de, algo más de; nearly: casi
    about: alrededor de, cerca de, aproximadamente, en torno a; more: más; fewer: menos; half: la mitad, medio
    a third: un tercio, una tercera parte; two thirds: dos tercios; a quarter: un cuarto, una cuarta parte
    in every: de cada; times: veces; percentage points: puntos porcentuales; dollars: dólar*
    pounds: libras, libras esterlinas; metres: metro, metros; kilometres: kilómetro*
    square kilometres: kilómetros cuadrados; mile: milla, millas; feet: pies; tonnes: tonelada*; year: año
    years: años; months: meses; days: días; a day: al día, por día, diarios; a year: al año, por año; hours: horas

    rose: subió, subieron, subido, aumentó, aumentaron, aumentado, creció, crecieron, se incrementó
    fell: bajó, bajaron, bajado, cayó, cayeron, caído, disminuy*, disminuido, descendió, se redujo, se redujeron
    doubled: se duplicó, se duplicaron, duplicado; tripled: se triplicó, se triplicaron, triplicado
    halved: se redujo a la mitad, se redujeron a la mitad, cayó a la mitad
    United States: Estados Unidos, EE. UU., EE.UU., EEUU; American: estadounidense*; United Kingdom: Reino Unido
    Netherlands: Países Bajos; UN: ONU; NATO: OTAN; EU: UE; WHO: OMS
    """,
    drops_subjects=True,
)
