"""Words that say nothing of what an item is about: grammar, and the vocabulary of instructions."""

_ENGLISH = """
a about above after all an and any are as at be been before below between both but by can cannot
could did do does each for from had has have he her his how i if in into is it its many may much
must no none not of on one only or other others out she should so some than that the their them
then there these they this those to was we were what when where which while who whose why will with
would yes you your
answer answers belong best carefully cell choice choices choose come comes complete completes
correct correctly determined empty false figure figures find fits following follows give given grid
image images item look mark matrix missing most next number numbers odd option options pattern pick
picture piece problem question read rest select sequence series shown solve statement statements
tell term true word words
"""
_SPANISH = """
al como con cual cuales cuando cuanta cuantas cuanto cuantos cada de del debe donde e el ella en
entre es esa ese esta estan estas este estos ha hay la las le lo los mas ninguna ninguno o otra otro
para pero por puede que quien se si sin sobre son su sus tiene toda todas todo todos tu un una uno y
abajo atencion casilla completa continua correcta correcto cuadricula demas elige encaja encuentra
escoge falso falta figura figuras imagen indica lee marca matriz mejor numero numeros observa opcion
opciones palabra palabras patron pieza pregunta problema respuesta resuelve secuencia selecciona
senala serie sigue siguiente siguientes sobra sucesion termino vacia verdadero
"""

STOCK_WORDS = frozenset(_ENGLISH.split() + _SPANISH.split())
"""In lower case and without accents."""
