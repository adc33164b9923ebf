// In place of bits/stdc++.h. The first attempt gets only the headers that it visibly uses, which is faster.
#ifndef GRADER_PRECOMPILED
#if __has_include(<bits/stdc++.h>)
#include <bits/stdc++.h>
#endif
#endif
