"""Hindi."""

from claimdesk.language.locales.base import Locale

LOCALE = Locale(
    code="hi",
    stop_words="""का की के को में से पर ने और या कि है हैं था थी थे हो यह वह ये वे इस उस एक भी ही तो नहीं लिए कर गया
    गई रहा रही रहे""",
    abbreviations="डॉ प्रो श्री पं रु",
    months="जनवरी; फरवरी, फ़रवरी; मार्च; अप्रैल; मई; जून; जुलाई; अगस्त; सितंबर, सितम्बर; अक्टूबर; नवंबर, नवम्बर; दिसंबर, दिसम्बर",
    scales="thousand: हजार, हज़ार; lakh: लाख; crore: करोड़; billion: अरब; percent: प्रतिशत, फीसदी, फ़ीसदी",
)
