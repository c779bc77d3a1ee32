from django.urls import include, path

from lacre.site.exams.views import drafts, opened, operator

_one_test = [
    path("", opened.show, name="test"),
    path("edit/", drafts.edit, name="edit-draft"),
    path("discard/", drafts.discard, name="discard"),
    path("items/", drafts.choose, name="choose-items"),
    path("budget/", opened.extend, name="extend"),
    path("retire/", opened.retire, name="retire"),
    path("plates/<int:number>/", opened.plate, name="plate"),
    path("open/", opened.open_test, name="open"),
    path("booklet/", opened.booklet, name="booklet"),
    path("seals/", opened.seals, name="seals"),
]

urlpatterns = [
    path("operator/", operator.overview, name="operator"),
    path("operator/keys/", operator.keys, name="keys"),
    path("operator/log/", operator.log_page, name="log"),
    path("operator/practice-sets/", operator.generate_practice, name="generate-practice"),
    path("operator/tests/<slug:exam_id>/sheets/", opened.sheets, name="sheets"),
    path("tests/new/", drafts.create, name="new-test"),
    path("tests/", drafts.mine, name="my-drafts"),
    path("tests/<slug:exam_id>/", include(_one_test)),
]
