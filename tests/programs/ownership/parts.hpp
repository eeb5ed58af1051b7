// An engine and an SDK that are linked together in three ways.
#pragma once

void sdk_set_up();
void sdk_draw(int frame);
void sdk_edit_bound_texture();
void sdk_tear_down();

void run_engine(bool mark_set_up, bool edit_engine_texture);
