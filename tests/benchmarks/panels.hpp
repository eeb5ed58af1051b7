// Dear ImGui with its GL 3 backend, in a shared library of its own.
#pragma once

// Makes no GL call.
void panels_lay_out();

void panels_draw();
