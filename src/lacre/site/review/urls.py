from django.urls import path

from lacre.site.review.views import operator, reviewer

urlpatterns = [
    path("review/", reviewer.queue, name="review-queue"),
    path("review/take/", reviewer.take, name="take-review"),
    path("review/<slug:review_id>/", reviewer.solve, name="review"),
    path("review/<slug:review_id>/plates/<int:number>/", reviewer.plate, name="review-plate"),
    path("review/<slug:review_id>/reading/", reviewer.reading, name="review-reading"),
    path("operator/reviews/", operator.overview, name="reviews"),
    path("operator/reviews/file/", operator.reviews_file, name="reviews-file"),
]
