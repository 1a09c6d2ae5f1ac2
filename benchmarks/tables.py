"""The time that tables add to a claim, with 1,500 of them for 200 places over 60 years.

python benchmarks/tables.py
"""

import itertools
import random
import time
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import numpy as np
import pycountry

from claimdesk import edit_corpus
from claimdesk.evidence.tables.catalogue import catalogue_of
from claimdesk.records.claims import Claim
from claimdesk.records.tables import Period, Table
from claimdesk.verify.tables.verifier import from_tables

TABLES, PLACES, YEARS, CLAIMS = 1500, 200, range(1965, 2025), 200
MEASURES = [("Unemployment", "%"), ("Population", ""), ("Homicides", ""), ("Inflation", "annual %"), ("GDP", "US$")]
NARROWING = "youth female male rural urban elderly coastal seasonal informal migrant skilled retail farming".split()
WORDINGS = {
    "no number": ["{0} is a country with a coast.", "The president of {0} has resigned.", "{0} borders {1}."],
    "a number, about something else": ["{0} won the cup in {year}.", "{0} opened 12 hospitals in {year}."],
    "a value": ["Unemployment in {0} was 7.5% in {year}.", "{0} had 5 murders per 100,000 people in {year}."],
    "a change": ["Prices in {0} doubled between 1990 and {year}.", "Murders in {0} fell by a third in {year}."],
    "a comparison": ["{0} had higher unemployment than {1} in {year}."],
    "a rank": ["{0} had the highest murder rate in the world in {year}."],
    "another measure": ["Graduate unemployment in {0} was 7.5% in {year}."],
}


def main() -> None:
    places = tuple(getattr(country, "common_name", country.name) for country in pycountry.countries)[:PLACES]
    narrowings = itertools.chain.from_iterable(itertools.combinations(NARROWING, count) for count in range(4))
    titles = ((", ".join([measure, *some]), unit) for some in narrowings for measure, unit in MEASURES)
    figures, chance = np.random.default_rng(0), random.Random(0)
    with TemporaryDirectory() as folder:
        with edit_corpus(folder) as writer:
            for measure, unit in itertools.islice(titles, TABLES):
                values = figures.uniform(1, 20, (PLACES, len(YEARS)))
                writer.tables.add(Table(measure, unit, places, tuple(map(Period, YEARS)), values), "benchmark")
        started = time.process_time()
        catalogue = catalogue_of(Path(folder, writer.version))
        print(f"opening, once for each version: {time.process_time() - started:.2f} s")
        for kind, wordings in WORDINGS.items():
            seconds = []
            for _ in range(CLAIMS):
                text = chance.choice(wordings).format(*chance.sample(places, 2), year=chance.randrange(2000, 2025))
                started = time.process_time()
                from_tables(Claim(text), catalogue)
                seconds.append(time.process_time() - started)
            print(f"{kind}: {1000 * mean(seconds):.2f} ms of CPU a claim")


if __name__ == "__main__":
    main()
