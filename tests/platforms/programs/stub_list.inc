STUB stub_plain, 0, 0, plain
STUB stub_wide, 1, 1, plain
STUB stub_begin, 2, 2, begin
STUB stub_end, 3, 3, end
