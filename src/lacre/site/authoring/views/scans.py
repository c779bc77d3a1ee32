"""The scan editor. The browser holds the files and sends them twice; the server keeps neither."""

import base64
import json
from collections.abc import Iterator
from functools import partial

from django.contrib import messages
from django.http import (
    HttpRequest,
    HttpResponse,
    HttpResponseBase,
    JsonResponse,
    StreamingHttpResponse,
)
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from lacre.drawing.scans import MAX_PAGES, MAX_SCAN_BYTES, Scan
from lacre.errors import InputError
from lacre.pages.translation import _, current_language, explain, ngettext, speaking
from lacre.site.authoring.storing import add_to_draft
from lacre.site.intake.apart import A_FILE
from lacre.site.intake.door import take_in
from lacre.site.intake.keys import current_keys
from lacre.site.intake.readers import MAX_PLATES, MAX_SCAN_OPTIONS, ScanPlan, scanned
from lacre.site.models import Exam, User
from lacre.site.web.responses import for_operators
from lacre.terms import Language, Pool


@for_operators
def editor(request: HttpRequest, exam: Exam, actor: User) -> HttpResponse:
    if not exam.is_draft:
        return redirect("test", exam.pk)
    if current_keys() is None:
        messages.warning(request, _("Paste the desk's public keys first."))
        return redirect("keys")
    get_token(request)
    limits = {
        "megabytes": MAX_SCAN_BYTES // 2**20,
        "pages": MAX_PAGES,
        "plates": MAX_PLATES,
        "options": MAX_SCAN_OPTIONS,
    }
    return render(request, "authoring/scan.html", {"exam": exam, "limits": limits})


@for_operators
@require_POST
def pages(request: HttpRequest, exam: Exam, actor: User) -> HttpResponseBase:
    """A line of JSON per page, sent as each is drawn so that the editor can show progress."""
    try:
        scan = Scan(_files(request))
    except InputError as error:
        return JsonResponse({"error": explain(error)}, status=400)
    lines = (json.dumps(line) + "\n" for line in _previews(scan, current_language()))
    return StreamingHttpResponse(lines, content_type="application/x-ndjson")


@sensitive_post_parameters()
@for_operators
@require_POST
def seal(request: HttpRequest, exam: Exam, actor: User) -> HttpResponse:
    try:
        plan = ScanPlan.parse(request.POST.get("plan", ""))
        read, pool = partial(scanned, _files(request), plan), Pool(exam.pool)
        sealed = take_in(read, pool=pool, warranted=plan.warranted, actor=actor, cap=A_FILE)
        add_to_draft(exam, sealed)
    except InputError as error:
        return JsonResponse({"error": explain(error)}, status=400)
    count = len(sealed.items)
    messages.success(request, ngettext("{n} item is sealed.", "{n} items are sealed.", count))
    return JsonResponse({"next": reverse("test", args=[exam.pk])})


def _files(request: HttpRequest) -> list[tuple[str, bytes]]:
    return [(file.name or "", file.read()) for file in request.FILES.getlist("files")]


def _previews(scan: Scan, language: Language) -> Iterator[dict[str, object]]:
    try:
        for page in range(len(scan)):
            image = base64.b64encode(scan.preview(page)).decode()
            yield {"total": len(scan), "image": f"data:image/jpeg;base64,{image}"}
    except InputError as error:
        with speaking(language):  # the response is streamed after the middleware has returned
            message = explain(error)
        yield {"error": message}
