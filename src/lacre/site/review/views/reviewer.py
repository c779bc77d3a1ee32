"""A reviewer's pages: the queue, and the one item in hand."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from lacre.pages.translation import _
from lacre.site.models import Item, Role, User
from lacre.site.review import reviewing
from lacre.site.review.forms import NO_ANSWER, ReviewForm
from lacre.site.stored_items import as_record, form_of, without_images
from lacre.site.web.responses import for_roles, form_page, plate_response, posted, reading_response

for_reviewers = for_roles(Role.REVIEWER)


@for_reviewers
def queue(request: HttpRequest, actor: User) -> HttpResponse:
    context = {
        "in_hand": reviewing.in_hand(actor=actor).first(),
        "waiting": reviewing.queue(actor=actor).count(),
        "done": actor.reviews.exclude(answered_at=None).count(),
    }
    return render(request, "review/queue.html", context)


@for_reviewers
@require_POST
def take(request: HttpRequest, actor: User) -> HttpResponse:
    review = reviewing.take_next(actor=actor)
    return redirect("review", review.pk) if review else redirect("review-queue")


@sensitive_post_parameters()
@for_reviewers
def solve(request: HttpRequest, review_id: str, actor: User) -> HttpResponse:
    review = get_object_or_404(actor.reviews, pk=review_id)
    if not reviewing.in_hand(actor=actor).filter(pk=review_id).exists():
        if review.answered_at:
            messages.info(request, _("You have already sent this review."))
        else:
            messages.info(request, _("That item has changed, or its test has opened."))
        return redirect("review-queue")

    def act(form: ReviewForm) -> HttpResponse:
        reviewing.finish_review(review_id, answer=form.given(), flags=form.ticked(), actor=actor)
        messages.success(request, _("Thank you. Your review is in."))
        return redirect("review-queue")

    shown = Item.objects.filter(pk=review.item_id, version=review.version)
    item = as_record(get_object_or_404(without_images(shown)))
    return form_page(
        request,
        "review/solve.html",
        ReviewForm(*posted(request), options=len(item.options)),
        act,
        review=review,
        item=item,
        flags=reviewing.FLAG_WORDING,
        no_answer=NO_ANSWER,
    )


@sensitive_post_parameters()
@for_reviewers
@require_POST
def reading(request: HttpRequest, review_id: str, actor: User) -> HttpResponse:
    review = get_object_or_404(reviewing.in_hand(actor=actor), pk=review_id)
    return reading_response(request, form_of(review.item))


@for_reviewers
def plate(request: HttpRequest, review_id: str, number: int, actor: User) -> HttpResponse:
    review = get_object_or_404(reviewing.in_hand(actor=actor), pk=review_id)
    return plate_response(review.item, number)
