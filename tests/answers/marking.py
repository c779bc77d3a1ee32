"""Marking as a seal does it, and forms whose variables have domains."""

from lacre.answers.exact.understanding import understand
from lacre.answers.forms import Form, Variable


def marked(answer, key, form):
    return understand(answer, form).forms.answers(understand(key, form).forms)


def real(name, bounds=""):
    return Variable(name=name, domain="real", bounds=bounds)


def whole(name, bounds=""):
    return Variable(name=name, domain="integer", bounds=bounds)


def over(*variables, kind="expression"):
    return Form(kind=kind, variables=variables)


def labelled(**parts):
    named = tuple(form.model_copy(update={"label": label}) for label, form in parts.items())
    return Form(kind="tuple", parts=named)
