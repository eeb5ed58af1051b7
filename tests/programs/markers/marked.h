#pragma once

#ifdef __cplusplus
extern "C" {
#endif

void leak_in_marked_regions(void);

#ifdef __cplusplus
}
#endif
