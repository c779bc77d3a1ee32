from django.urls import include, path

from lacre.site.web import errors
from lacre.site.web.subjects import SUBJECTS

urlpatterns = [path("", include(f"lacre.site.{subject}.urls")) for subject in SUBJECTS]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
