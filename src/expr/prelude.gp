\\ The built-in functions that are written in the language itself, so that every back end knows them.
\\
\\ A definition is a paragraph, and is read only if a program uses it. The comment before it is its line of help; one
\\ with no comment is a helper. A function whose first parameter is f is made anew for each function that is passed
\\ there by name.

\\ (x, y, z): x*y + z, which a precision study rounds once
fma(x, y, z) = x*y + z

\\ (x): the real cube root
cbrt(x) = root(x, 3)

\\ (f, n, first = 1): the n-th positive integer that is not among f(first), f(first + 1), ...
complement(f, n, first = 1) = {
  if(n < 1, error("the members of a complement are counted from 1"), n + complement_below(f, n, first))
}

complement_below(f, n, first) = {
  /* This counts the terms of f that are less than the n-th number that f misses. Term j + 1 is among them if fewer
     than n missing numbers come before it. Each search goes on from the last, and looks at only one term past the
     answer, so f may be defined through its own complement. */
  if(n < 1, 0, least(j = complement_below(f, n - 1, first),
    if(f(first + j) <= if(j, f(first + j - 1), 0),
      error("a complement needs rising positive terms, and the term at ", first + j, " is not one"));
    f(first + j) - j > n))
}
