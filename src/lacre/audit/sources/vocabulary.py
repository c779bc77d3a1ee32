"""What headers mean, in English and Spanish. Where a list has an order, the earlier name wins."""

import re
import unicodedata
from functools import lru_cache


def _names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(","))


def _words(text: str) -> set[str]:
    return set(_names(text))


MODEL = _names(
    "model, modelo, model name, nombre del modelo, nombre modelo, model id, models, modelos, "
    "model adapter, model version, entrant, fullname, eval name, llm, system, system name, "
    "sistema, agent, agente, participant, participante"
)
MAYBE_MODEL = _names("name, nombre, method, metodo, submission, player, team, equipo, key")
ITEM = _names(
    "item id, question id, example id, sample id, doc id, instance id, problem id, prompt id, "
    "id item, id pregunta, id de pregunta, id del item, qid, item, question, pregunta, example, "
    "ejemplo, instance, problem, problema, reactivo, ejercicio, task id"
)
MAYBE_ITEM = _names("id, uid, sample, doc, idx, index")
FAMILY = _names(
    "family, familia, task family, category, categoria, subject, materia, asignatura, task, "
    "tarea, task name, subtask, discipline, disciplina, domain, dominio, area, topic, tema, "
    "subset, scenario, benchmark, benchmark id, benchmark name, dataset, dataset name, prueba, "
    "test, eval, evaluation, evaluacion, tasks, tareas"
)
CLUSTER = _names("cluster, cluster id, conglomerado, passage id, passage, pasaje")
CORRECT = _names(
    "correct, is correct, n correct, num correct, correcto, correcta, correctas, correctos, "
    "acierto, aciertos, passed, solved, resolved"
)
SCORE = CORRECT + _names(
    "score, puntuacion, puntaje, accuracy, acc, exactitud, pass1, pass 1, pass at 1, pass, "
    "exact match, em, success, main score, result, resultado, nota, calificacion, value, valor"
)
COUNT = _names(
    "items, n items, num items, n, item count, number of items, questions, n questions, "
    "num questions, number of questions, total questions, total items, preguntas, n preguntas, "
    "no de preguntas, numero de preguntas, no de items, n de items, numero de items, samples, "
    "n samples, num samples, sample size, examples, n examples, num examples, count"
)
WEIGHT = _names("weight, weights, peso, pesos, ponderacion")
METRIC = _names("metric, metric name, metrica, filter, scorer")
MODE = _names("mode, modo, presentation, presentacion")
MODE_NAMES = ({"answers", "reasoning"}, {"respuestas", "razonamiento"}, {"direct", "cot"})
SETTING = _names(
    "setting, settings, config, configuration, configuracion, variant, variante, condition, "
    "condicion, prompting, prompt type, template, method, metodo, shots, n shot, num fewshot, "
    "precision, quantization, effort, reasoning effort, thinking, cot, temperature, temperatura, "
    "hyperparams, version, revision, checkpoint"
)
SPLIT = _names("split, language, lang, idioma")
REPEAT = _names(
    "epoch, repeat, repetition, rep, run, run id, trial, seed, attempt, sample, sample idx, "
    "sample index, intento, repeticion, semilla"
)

_TOTAL = _words("average, avg, mean, overall, total, media, promedio, global, aggregate")
_TOTAL_ALONE = {"score", "puntuacion", "puntaje", "nota", "calificacion", "final", "all"}
_TOTAL_FILLER = _TOTAL_ALONE | _words(
    "win, rate, accuracy, acc, task, tasks, weighted, ponderada, ponderado, macro, micro, "
    "general, de, of, the, pct, medio"
)
_NEVER_SCORES = _words(
    "rank, ranking, puesto, posicion, rango, params, param, parameters, parametros, cost, "
    "costs, coste, costo, price, precio, usd, eur, latency, latencia, votes, votos, stderr, "
    "std, stdev, sd, se, ci, ic, variance, license, licencia, co2, likes, downloads, tokens, "
    "seconds, segundos, gb, mb, url, sha, elo, throughput, unnamed, flops, cutoff, hub, "
    "timestamp, tamano, fecha, stars, interval, intervalo, desviacion, delta, id, vram, "
    "usage, wer, cer, ppl, perplexity, perplejidad, loss, ece, mae, mse, rmse, brier, ttft, "
    "ctx, bits, desv, δ, incorrect, incorrectas, wrong, unanswered, attempted, fallos"
)
_DESCRIPTIVE = _words(
    "date, release, released, year, ano, size, model, modelo, context, contexto, length, "
    "window, ventana, time, tiempo, speed, velocidad, version, number, numero, num, no, nr, n, "
    "pos, position, place, index, idx, of, de, del, the, total, avg, average, mean, medio, "
    "active, tasks, items, questions, preguntas, samples, count, embedding, dimensions, "
    "shot, shots, zero, few, temperature, temperatura, seed, epoch, step, steps, error, "
    "lower, upper, low, high, chance, weight, peso, submission, upload, b, s, per, response, "
    "lanzamiento, duration, duracion, runs, usage, generation, rating, arena, gap, diff, "
    "dim, max, margin, ms, standard, bound, min, wins, losses, ties, draws, rate, tasa"
)
# How a name ends can outweigh its other words: "Calibration error", but "Price prediction".
_LOWER_IS_BETTER = re.compile(
    r"\b(?:errors?|errores|(?:error|hallucination|refusal|failure|toxicity) rate)$"
    r"|^(?:error|tasa) de (?:calibracion|alucinacion|rechazo|fallo)"
)
_SKILL = re.compile(r" (?:prediction|detection|estimation|understanding|reasoning|recognition)$")
_SKILL_OR_FACT = _words("count, position, time, tiempo, speed, velocidad, size, length")
_SUMMARY = _words(
    "max, maximum, maximo, min, minimum, minimo, best, worst, mejor, peor, median, mediana, "
    "std, stdev, std dev, sd, desviacion tipica, desv tipica, δ, delta"
)
_ITEM_FACT = re.compile(r"(?:has|is|es|tiene) .+|difficulty|dificultad|gold|label|answer|target")
_MODEL_LIKE = re.compile(
    r"gpt|claude|gemini|gemma|llama|m[ia]x?s?tral|qwen|deepseek|grok|falcon|sonnet|opus|bert\b"
    r"|\b(?:phi|yi|glm|palm|kimi|o[134]|t5)\b|\d ?b\b|\bmodel|instruct\b"
)
_TASK_LIKE = re.compile(
    r"mmlu|mmmu|gsm8k|hellaswag|\barc\b|gpqa|humaneval|bench|math|matematica|reasoning|razonamiento"
    r"|coding|\bcode\b|codigo|language|lengua|logic|verbal|spatial|espacial|qa\b|\btask|\btarea"
)
_ITEM_LIKE = re.compile(r"(?:(?:q|i|p|item|question|pregunta|problem|example|doc|id) ?)?\d+")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """A header without case, accents, punctuation or what stands in brackets."""
    plain = unicodedata.normalize("NFKD", _ASIDE.sub(" ", name[:200]).strip() or name[:200])
    plain = "".join(letter for letter in plain if not unicodedata.combining(letter))
    plain = re.sub(r"(?<=[a-z]{2})(?=(?:Id|ID|Name|Correct)$)", " ", plain)
    return " ".join(re.findall(r"[^\W_]+", plain.casefold()))


def is_total(name: str) -> bool:
    words = set(key(name).split())
    return bool(words & (_TOTAL | _TOTAL_ALONE)) and words <= _TOTAL | _TOTAL_FILLER


def is_summary(name: str) -> bool:
    """A row that is computed from the models' rows."""
    return is_total(name) or key(name) in _SUMMARY


def may_be_a_skill(name: str) -> bool:
    """Descriptive by name, yet also the name of a task in some benchmarks. A unit settles it."""
    return key(name) in _SKILL_OR_FACT and not _ASIDE.search(name)


def is_item_fact(name: str) -> bool:
    return _ITEM_FACT.fullmatch(key(name)) is not None


def mentions_total(name: str) -> bool:
    """As in "Coding average", which may be a family, or "GLUE average", which is the total."""
    return bool(set(key(name).split()) & _TOTAL)


def is_descriptive(name: str) -> bool:
    """Whether the column tells about the model or the run, rather than how well it did."""
    words = key(name).split()
    if not words or set(name) & set("$€↓") or _LOWER_IS_BETTER.search(key(name)):
        return True
    if set(words) & _NEVER_SCORES:
        return not _SKILL.search(key(name))
    if len(words) > 1 and (words[0] in ("n", "num") or re.fullmatch(r"q\d{3}|err", words[-1])):
        return True  # n_wins, or an interval's end such as rating_q975
    if name.startswith("#") and not words[0].isdecimal():
        return True
    return set(words) <= _DESCRIPTIVE and words not in (["b"], ["s"], ["high"], ["low"])


def may_be_a_model(header: str) -> bool:
    return not is_descriptive(header) or key(header).startswith("model")


def looks_like_model(name: str) -> bool:
    return _MODEL_LIKE.search(key(name)) is not None


def looks_like_task(name: str) -> bool:
    return _TASK_LIKE.search(key(name)) is not None and not looks_like_model(name)


def looks_like_item(name: str) -> bool:
    return bool(_ITEM_LIKE.fullmatch(key(name)) or re.search(r"/\d+$", name))
