"""The example documents, as lists of paragraphs, and texts that no verdict suits."""

from pathlib import Path

EXAMPLES = Path(__file__).parent.parent / "examples"


def paragraphs(name):
    text = (EXAMPLES / f"{name}.txt").read_text(encoding="utf-8")
    return [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]


LINCOLN = "\n\n".join(paragraphs("human-lincoln"))
NEWTON = "\n\n".join(paragraphs("human-newton"))
ESSAY = "\n\n".join(paragraphs("machine-essay"))

# The rest is machine-written.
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
