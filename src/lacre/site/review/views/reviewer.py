"""A reviewer's pages: the queue, and the one item in hand."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from lacre.errors import InputError
from lacre.pages.translation import _, explain
from lacre.site.models import Item, Review, Role, User
from lacre.site.review import reviewing
from lacre.site.review.forms import NO_ANSWER, ReviewForm
from lacre.site.stored_items import as_record, form_of, language_of, without_images
from lacre.site.web.responses import for_roles, plate_response, posted, reading_response

for_reviewers = for_roles(Role.REVIEWER)


@for_reviewers
def queue(request: HttpRequest, actor: User) -> HttpResponse:
    context = {
        "in_hand": reviewing.in_hand(actor=actor).first(),
        "last_taken": reviewing.last_taken(actor=actor),
        "waiting": reviewing.queue(actor=actor).count(),
        "done": actor.reviews.exclude(answered_at=None).count(),
    }
    return render(request, "review/queue.html", context)


@for_reviewers
@require_POST
def take(request: HttpRequest, actor: User) -> HttpResponse:
    try:
        if review := reviewing.take_next(actor=actor, after=request.POST.get("after")):
            return redirect("review", review.pk)
    except InputError as error:
        messages.info(request, explain(error))
    return redirect("review-queue")


@sensitive_post_parameters()
@for_reviewers
def solve(request: HttpRequest, review_id: str, actor: User) -> HttpResponse:
    review = get_object_or_404(actor.reviews, pk=review_id)
    held = reviewing.in_hand(actor=actor).filter(pk=review_id)
    shown = without_images(Item.objects.filter(reviews__in=held)).first()
    if shown is None:
        return _closed(request, review)
    item = as_record(shown)
    form = ReviewForm(*posted(request), options=len(item.options))
    if form.is_valid():
        try:
            reviewing.finish_review(
                review_id, answer=form.given(), flags=form.ticked(), actor=actor
            )
        except InputError as error:
            if not held.exists():
                return _closed(request, review)
            form.add_error(None, explain(error))
        else:
            messages.success(request, _("Thank you. Your review is in."))
            return _to_the_queue(request)
    if form.errors and _is_by_script(request):
        return JsonResponse({"refusal": form.non_field_errors()[0]}, status=400)
    context = {
        "form": form,
        "review": review,
        "item": item,
        "flags": reviewing.FLAG_WORDING,
        "no_answer": NO_ANSWER,
    }
    return render(request, "review/solve.html", context, status=400 if form.errors else 200)


@sensitive_post_parameters()
@for_reviewers
@require_POST
def reading(request: HttpRequest, review_id: str, actor: User) -> HttpResponse:
    review = get_object_or_404(reviewing.in_hand(actor=actor), pk=review_id)
    return reading_response(request, form_of(review.item), language_of(review.item))


@for_reviewers
def plate(request: HttpRequest, review_id: str, number: int, actor: User) -> HttpResponse:
    review = get_object_or_404(reviewing.in_hand(actor=actor), pk=review_id)
    return plate_response(review.item, number)


def _closed(request: HttpRequest, review: Review) -> HttpResponse:
    review.refresh_from_db()
    if review.answered_at:
        messages.info(request, _("You have already sent this review. What you sent first stands."))
    else:
        news = _("That item has changed, or its test has opened, so it takes no review now.")
        messages.warning(request, news)
    return _to_the_queue(request)


def _to_the_queue(request: HttpRequest) -> HttpResponse:
    """A script cannot tell one redirect from another, such as that to the sign-in page."""
    queue = reverse("review-queue")
    return JsonResponse({"next": queue}) if _is_by_script(request) else redirect(queue)


def _is_by_script(request: HttpRequest) -> bool:
    return not request.accepts("text/html")
