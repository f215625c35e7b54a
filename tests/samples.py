"""The example documents, as lists of paragraphs, and texts that no verdict suits."""

from pathlib import Path

EXAMPLES = Path(__file__).parent.parent / "examples"


def paragraphs(name):
    text = (EXAMPLES / f"{name}.txt").read_text(encoding="utf-8")
    return [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]


LINCOLN = "\n\n".join(paragraphs("human-lincoln"))
NEWTON = "\n\n".join(paragraphs("human-newton"))
ESSAY = "\n\n".join(paragraphs("machine-essay"))

# The opening of Don Quijote, by Miguel de Cervantes, 1605 (public domain), in modern spelling.
QUIXOTE = (
    "En un lugar de la Mancha, de cuyo nombre no quiero acordarme, no ha mucho tiempo que vivía un "
    "hidalgo de los de lanza en astillero, adarga antigua, rocín flaco y galgo corredor. Una olla "
    "de algo más vaca que carnero, salpicón las más noches, duelos y quebrantos los sábados, "
    "lantejas los viernes, algún palomino de añadidura los domingos, consumían las tres partes de "
    "su hacienda. El resto della concluían sayo de velarte, calzas de velludo para las fiestas, "
    "con sus pantuflos de lo mesmo, y los días de entresemana se honraba con su vellorí de lo más "
    "fino."
)

# The rest is machine-written.
SPANISH_ESSAY = (
    "Los huertos urbanos se han convertido en una herramienta fundamental para construir ciudades "
    "más sostenibles. Estos espacios no solo ofrecen alimentos frescos, sino que también fomentan "
    "la colaboración entre vecinos y promueven un estilo de vida saludable. Además, desempeñan un "
    "papel crucial en la reducción de la contaminación, ya que contribuyen a mejorar la calidad "
    "del aire. Sin embargo, su implementación plantea desafíos significativos, como la escasez de "
    "terrenos y la necesidad de garantizar un acceso equitativo. Es importante destacar que las "
    "autoridades locales pueden abordar estas dificultades a través de políticas innovadoras. En "
    "conclusión, los huertos urbanos representan una valiosa oportunidad para fortalecer las "
    "comunidades y asegurar un futuro más verde para las próximas generaciones."
)
RUSSIAN = (
    "Вчера мы с сестрой долго гуляли у реки, а потом зашли в старую библиотеку на площади. "
    "Там было тихо, пахло бумагой и пылью, а у окна сидел пожилой человек с газетой. Он "
    "рассказал нам о том, как город выглядел пятьдесят лет назад, когда ещё не было моста и "
    "все переправлялись на лодках. Мы слушали его почти час и совсем забыли о времени."
)
SPANISH = (
    "Ayer por la tarde fuimos al mercado del barrio para comprar fruta y pescado, pero cuando "
    "llegamos ya habían cerrado casi todos los puestos. Una vendedora nos explicó que los lunes "
    "se marchan más temprano porque no hay barcos, y nos recomendó volver el miércoles a primera "
    "hora. Al final compramos pan, tomates y queso en una tienda pequeña junto a la estación."
)
CHINESE = "昨天下午我们去附近的市场买水果和鱼，可是到的时候大部分摊位已经关门了。" * 3
CODE = """def merge(left, right):
    result = []
    while left and right:
        smaller = left if left[0] < right[0] else right
        result.append(smaller.pop(0))
    return result + left + right

def sort(items):
    if len(items) < 2:
        return items
    middle = len(items) // 2
    return merge(sort(items[:middle]), sort(items[middle:]))

for size in range(10):
    data = [random.random() for _ in range(size)]
    print(size, sort(data) == sorted(data))"""
REFERENCES = """References

Darwin, C. (1859). On the origin of species by means of natural selection. John Murray.

Newton, I. (1704). Opticks: Or, a treatise of the reflexions, refractions, inflexions and
colours of light. Smith and Walford.

Smith, A. (1776). An inquiry into the nature and causes of the wealth of nations. Strahan."""
