"""German."""

from claimdesk.language.locales.base import Locale

LOCALE = Locale(
    code="de",
    stemmer="german",
    stop_words="""der die das den dem des ein eine einer einem einen eines von vom zu zum zur in im an am auf aus bei
    mit für und oder dass sich sein seine ist sind war waren wird wurde wurden hat haben nicht als wie aber es er sie
    auch sehr ohne über nach""",
    abbreviations="dr prof hr fr st nr ca bzw bspw vgl sog ggf inkl evtl mio mrd abs art str geb gest vs",
    ordinal_stops=True,
    decimal_comma=True,
    months="Januar, Jänner; Februar; März; April; Mai; Juni; Juli; August; September; Oktober; November; Dezember",
    scales="million: Million, Millionen, Mio., Mio; billion: Milliarde, Milliarden, Mrd., Mrd; trillion: "
    "Billion, Billionen; percent: Prozent",
    grammar="""
    the: der, die, das, den, dem; of the: des; a: ein, eine, einer, einem, einen; of a: eines; some: einige, manche
    of: von; of the: vom; to: zu; to the: zum, zur; in: in, im Jahr, im Jahre; in the: im, ins; at: an, bei, beim
    on: auf, am; from: aus; with: mit; without: ohne; by: durch, um; for: für; and: und; or: oder
    but: aber, sondern, doch; however: jedoch, allerdings; although: obwohl; because: weil, wegen; that: dass
    as: als, wie; over: über; under: unter; between: zwischen; since: seit; until: bis; before: vor; after: nach
    during: während; against: gegen; : sich; also: auch; only: nur, ausschließlich, lediglich; all: alle, allen, alles
    if: wenn, falls; whether: ob

    is: ist, wird, liegt, beträgt, befindet sich; are: sind, werden; was: war, wurde, betrug, lag; were: waren, wurden
    has: hat, besitzt; have: haben; had: hatte, hatten; been: gewesen, worden; there is: es gibt, gibt es
    there was: es gab, gab es; born: geboren; died: starb, starben, gestorben; can: kann, können

    not: nicht; never: nie, niemals; no: kein*; nobody: niemand; nothing: nichts; nor: weder; no longer: nicht mehr
    now: jetzt, nun; currently: derzeit, zurzeit, aktuell; current: amtierend*, derzeitig*; still: noch
    former: ehemalig*, frühere*

    I: ich; we: wir; us: uns; my: mein, meine, meinem, meinen, meiner; our: unser*; you: du, euch; he: er; she: sie
    it: es; his: sein, seine, seinem, seinen, seiner; their: ihr, ihre, ihrem, ihren, ihrer; this: dies*; here: hier
    today: heute; yesterday: gestern; tomorrow: morgen; last year: letztes Jahr, im vergangenen Jahr
    last month: letzten Monat; last week: letzte Woche, vergangene Woche

    said: sagte, sagten, gesagt, erklärte, erklärten, äußerte, betonte, meinte, erzählte, teilte mit, hieß es
    says: sagt, sagen, erklärt, heißt es; claimed: behaupt*, versicher*
    accused: beschuldig*, wirft, warf, vorgeworfen, Vorwurf, Vorwürfe*; believe: glaub*, meint, denkt, denken
    suspected that: vermut*, verdächtig*; warned that: warnt*; denied that: bestritt*, bestreit*, dementier*
    tweeted: twitterte; wrote: schrieb; announced: kündigte, angekündigt
    according to: laut, zufolge, nach Angaben, nach Ansicht, nach Aussage; rumour: Gerücht*; myth: Mythos
    hoax: Falschmeldung*; allegedly: angeblich*, mutmaßlich*, offenbar; reportedly: soll, sollen, werde
    reportedly has: habe, hätte, hätten; reportedly is: sei, seien, wäre, wären
    could: könnte, könnten, könne, dürfte, vielleicht, möglicherweise
    plans to: plant, planen, geplant, will, wollen, hofft, hoffen; promised to: versprach*, versprochen, verspricht
    proposed to: vorgeschlagen; false: falsch*, Lüge; falsely: fälschlich*; misleading: irreführend*
    evidence: Beleg, Belege, Beweis, Beweise

    more than: mehr als; less than: weniger als; at least: mindestens, wenigstens; at most: höchstens, bis zu
    just over: etwas mehr als; nearly: fast, knapp, beinahe, nahezu; about: etwa, rund, ungefähr, circa, ca.
    more: mehr; fewer: weniger; half: die Hälfte; a third: ein Drittel; two thirds: 2 Drittel; a quarter: ein Viertel
    times: mal; percentage points: Prozentpunkt*; dollars: Dollar, US-Dollar; euros: Euro; pounds: Pfund
    metres: Meter, Metern; kilometres: Kilometer, Kilometern; square kilometres: Quadratkilometer*
    mile: Meile, Meilen; feet: Fuß; tonnes: Tonnen; year: Jahr; years: Jahre, Jahren; months: Monate, Monaten
    days: Tage, Tagen; a day: pro Tag, am Tag, täglich; a year: pro Jahr, jährlich; hours: Stunden

    rose: stieg, stiegen, gestiegen, wuchs, wuchsen, gewachsen, zugenommen
    fell: sank, sanken, gesunken, fiel, fielen, zurückgegangen, abgenommen; doubled: verdoppelt*
    tripled: verdreifacht*; halved: halbiert*; United States: USA, Vereinigte Staaten, Vereinigten Staaten
    American: US-amerikanisch*; United Kingdom: Vereinigte* Königreich*; New Zealand: Neuseeland
    """,
    capitalises_nouns=True,
)
