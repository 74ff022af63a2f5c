// A second handle with the same profile, so that a filter can be taken back.
#include "api/handle.h"

#include "flamec_draw.h"
#include "profile/copy.h"

flamec_profile *flamec_profile_copy(flamec_profile *profile) {
    flamec_profile *copy = calloc(1, sizeof *copy);
    if (!copy)
        return NULL;
    copy->has_new_names = profile->has_new_names;
    flamec_on_warning(copy, profile->report.warn, profile->report.context);
    if (profile_copy(&copy->profile, &profile->profile) && flamec_set_view(copy, &profile->view) == FLAMEC_OK)
        return copy;
    flamec_profile_free(copy);
    return NULL;
}
