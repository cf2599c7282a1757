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

\\ (m): the least n >= 1 for which m divides F(n)
fibentry(m) = {
  if(m < 1 || m != floor(m), error("the modulus is a positive integer"));
  my(all = 1);
  foreach(factor(floor(m))~, part, my(p = part[1], q = p^part[2], near = p - kronecker(5, p), n = near*q/p);
    foreach(concat(factor(near)[, 1]~, p), r, while(n % r == 0 && F(n/r) % q == 0, n /= r));
    all = lcm(all, n));
  all
}

\\ (m): the period of the Fibonacci numbers modulo m
pisano(m) = my(n = fibentry(m)); n*least(k = 1, (F(k*n + 1) - 1) % floor(m) == 0)

\\ (x): log(1 + x)
log1p(x) = log(1 + x)

\\ (x): exp(x) - 1
expm1(x) = exp(x) - 1

log_to_base(x, b) = log(x)/log(b)

\\ (x): the cotangent
cotan(x) = cos(x)/sin(x)

\\ (x): the hyperbolic cotangent
cotanh(x) = cosh(x)/sinh(x)

\\ (x): the greatest k with 2^k <= abs(x), or -oo for 0
exponent(x) = {
  if(!x, -oo, type(x) == "t_FRAC", logint(abs(numerator(x)), 2) - logint(denominator(x), 2),
    abs(x) >= 1, logint(abs(x), 2), -1 - logint(ceil(1/abs(x)) - 1, 2))
}

\\ (x, y): the column of the quotient and the remainder
divrem(x, y) = [x\y, x - x\y*y]~

\\ (x, k): x*2^k, with nothing cut off
shiftmul(x, k) = x*2^k

\\ (x, k = -1): the complement of x, in k bits if k >= 0
bitneg(x, k = -1) = if(k < 0, -1 - x, (-1 - x) % 2^k)

\\ (x, y): the bits of x that y lacks
bitnegimply(x, y) = bitand(x, -1 - y)

\\ (n): the product of the primes up to n, which is also written n#
primorial(n) = vecprod(primes([2, n]))

\\ (n): whether the square of each prime factor divides n
ispowerful(n) = abs(n) <= 1 || vecmin(factor(abs(n))[, 2]) > 1

\\ (n, s): whether n is an s-gonal number
ispolygonal(n, s) = {
  if(s < 3, error("a polygon has at least 3 sides"), n <= 0, n == 0,
    my(d = 8*(s - 2)*n + (s - 4)^2); issquare(d) && (sqrtint(d) + s - 4) % (2*s - 4) == 0)
}

ispolygonal_pointer(n, s) = {
  if(!ispolygonal(n, s), [0], n == 0, [1, 0], [1, (sqrtint(8*(s - 2)*n + (s - 4)^2) + s - 4)/(2*s - 4)])
}

\\ (n): whether n is the discriminant of a quadratic field, or 1
isfundamental(n) = if(n % 4 == 1, issquarefree(n), n % 4 == 0 && n/4 % 4 > 1 && issquarefree(n/4))

\\ (n): whether n is a value of eulerphi
istotient(n) = n > 0 && has_totient(n, select(p -> isprime(p), apply(d -> d + 1, divisors(n))), 1)

has_totient(n, P, first) = {
  if(n == 1, return(1), n % 2, return(0));
  for(i = first, #P, my(m = n/(P[i] - 1));
    while(denominator(m) == 1, if(has_totient(m, P, i + 1), return(1)); m /= P[i]));
  0
}

\\ (p): the least primitive root modulo a prime
znprimroot(p) = {
  if(!isprime(p), error("znprimroot takes only a prime, since PARI/GP's root for another modulus need not be the least"));
  my(F = factor(p - 1));
  Mod(least(g = 1, znorder(Mod(g, p), F) == p - 1), p)
}

\\ (x): x times its conjugate
norm(x) = if(type(x) == "t_VEC" || type(x) == "t_COL" || type(x) == "t_MAT", apply(y -> norm(y), x), x*conj(x))

\\ (M): the sum of the diagonal, or a number plus its conjugate
trace(M) = {
  if(type(M) != "t_MAT", M + conj(M), #M != #M~, error("the matrix is not square"), sum(i = 1, #M, M[i, i]))
}

\\ (n): the identity matrix
matid(n) = matrix(n, n, i, j, i == j)

\\ (v): the matrix with this diagonal
matdiagonal(v) = matrix(#v, #v, i, j, if(i == j, v[i]))

\\ (n): the Hilbert matrix
mathilbert(n) = matrix(n, n, i, j, 1/(i + j - 1))

\\ (n): the rows 0 to n of Pascal's triangle, as a matrix
matpascal(n) = matrix(n + 1, n + 1, i, j, binomial(i - 1, j - 1))

\\ (M, x = 'x): the characteristic polynomial of a matrix
charpoly(M, x = 'x) = {
  if(type(M) != "t_MAT" || deriv(M, x), error("charpoly takes only a matrix that lacks its variable"), matdet(x - M)*x^0)
}

\\ (v, n): the last two convergents of a continued fraction, or those up to the n-th, as the columns of a matrix
contfracpnqn(v, n = -1) = {
  my(last = [1, 0]~, before = [0, 1]~, all = List());
  for(i = 1, if(n < 0, #v, min(#v, n + 1)), [last, before] = [v[i]*last + before, last]; listput(all, last));
  if(n < 0, Mat([last, before]), Mat(Vec(all)))
}

member_fraction(terms, period) = {
  if(#terms + #period > 1 && vecmin(concat(terms[^1], period)) < 1, error("the later terms of a continued fraction are positive"));
  my(M = contfracpnqn(terms), P = contfracpnqn(period), gap = P[1, 1] - P[2, 2]);
  if(!#period, return(M[1, 1]/M[2, 1]));
  my(x = (gap + sqrt(gap^2 + 4*P[1, 2]*P[2, 1]))/(2*P[2, 1]));
  (M[1, 1]*x + M[1, 2])/(M[2, 1]*x + M[2, 2])
}

member_pol(x) = if(type(x) == "t_POLMOD", lift(x), type(x) == "t_POL", x, error("only a residue modulo a polynomial has .pol"))

member_no(x) = x[1]

member_cyc(x) = x[2]

\\ (x, n): Vecrev(x, n) as a column
Colrev(x, n = 0) = Vecrev(x, n)~

\\ (x, n, first = 1): the vector of first*x^k for k from 0 to n
powers(x, n, first = x^0) = my(power = first); vector(n + 1, k, if(k > 1, power *= x, power))

\\ (n): an empty list
listcreate(n = 0) = List()

\\ (f, v): f(... f(f(v[1], v[2]), v[3]) ..., v[#v])
fold(f, v) = my(all = v[1]); for(i = 2, #v, all = f(all, v[i])); all

\\ (f, S, T): the set of f(x, y) for x in S and y in T, or without T for x and y in S, where f must be symmetric
setbinop(f, S, T = 0) = {
  Set(if(T === 0, [f(S[i], S[j]) | i <- [1..#S]; j <- [i..#S]], [f(x, y) | x <- S; y <- T]))
}

\\ (v): whether v is a set
setisset(v) = type(v) == "t_VEC" && Set(v) === v

\\ (n, parts, lengths): the partitions of n, in the order of forpart
partitions(n, parts = [1, max(n, 1)], lengths = [0, n]) = {
  my(all = List()); forpart(p = n, listput(all, p), parts, lengths); Vec(all)
}

\\ (n, k): the k-th permutation of 1 to n in dictionary order, counted from 0
numtoperm(n, k) = {
  my(left = [1..n], rank = k % n!);
  Vecsmall(vector(n, i, my(place = rank\(n - i)! + 1, x = left[place]); rank %= (n - i)!; left = left[^place]; x))
}

\\ (v): the rank of a permutation in dictionary order
permtonum(v) = sum(i = 1, #v, (#v - i)!*sum(j = i + 1, #v, v[j] < v[i]))

\\ (u, v): the Dirichlet convolution
dirmul(u, v) = {
  my(i = least(k = 1, k > #u || u[k]), j = least(k = 1, k > #v || v[k]));
  vector(min(#u*j, #v*i), n, sumdiv(n, d, if(d <= #u && n/d <= #v, u[d]*v[n/d])))
}

\\ (n, x = 'x): the cyclotomic polynomial, or its value at x
polcyclo(n, x = 'x) = {
  if(n < 1, error("the index of polcyclo is at least 1"));
  my(t = if(type(x) == "t_INT" && abs(x) > 1, x, 'x), above = t^0, below = 1);
  fordiv(n, d, my(s = moebius(n/d)); if(s > 0, above *= t^d - 1, s, below *= t^d - 1));
  subst(above/below, 'x, x)
}

three_terms(n, first, second, step) = {
  if(n < 0, error("the degree is negative"));
  for(k = 1, n, my(c = step(k)); [first, second] = [second, c[1]*second - c[2]*first]);
  first
}

\\ (n, kind = 1, x = 'x): the Chebyshev polynomial T or U, or its value at x
polchebyshev(n, kind = 1, x = 'x) = {
  if(kind != 1 && kind != 2, error("the kind of a Chebyshev polynomial is 1 or 2"),
    n >= 0, three_terms(n, x^0, kind*x, k -> [2*x, 1]),
    kind == 1, polchebyshev(-n, 1, x), n == -1, 0*x, -polchebyshev(-n - 2, 2, x))
}

\\ (n, x = 'x): polchebyshev(n, 1, x)
poltchebi(n, x = 'x) = polchebyshev(n, 1, x)

\\ (n, x = 'x): the Legendre polynomial, or its value at x
pollegendre(n, x = 'x) = three_terms(max(n, -1 - n), x^0, x, k -> [(2*k + 1)*x, k]/(k + 1))

\\ (n, x = 'x): the Hermite polynomial, or its value at x
polhermite(n, x = 'x) = three_terms(n, x^0, 2*x, k -> [2*x, 2*k])

\\ (n, a = 0, x = 'x): the Laguerre polynomial, or its value at x
pollaguerre(n, a = 0, x = 'x) = three_terms(n, x^0, 1 + a - x, k -> [2*k + 1 + a - x, k + a]/(k + 1))

\\ (n, x = 'x): the Bernoulli polynomial, or its value at x
bernpol(n, x = 'x) = my(row = binomial(n)); subst(Pol(vector(n + 1, k, row[k]*bernfrac(k - 1))), 'x, x)

\\ (n): the Euler number
eulerfrac(n) = n!*polcoef(1/cosh('x + O('x^(n + 1))), n)

\\ (f): the polynomial with the coefficients of f in reverse
polrecip(f) = Polrev(Vec(f), if(variable(f), variable(f), 'x))

\\ (f, g): the resultant
polresultant(u, g) = {
  if(!u || !g, return(0));
  my(x = variable(variable(u) + variable(g)), m, n);
  if(!x, return(1));
  [m, n] = [poldegree(u, x), poldegree(g, x)];
  /* One residue reduces every coefficient. */
  [u, g] = [u, g]*subst(u, x, 1)^0*subst(g, x, 1)^0;
  if(poldegree(u, x) < m || poldegree(g, x) < n, error("the residues make a leading coefficient zero, so the degree may or may not count it"));
  matdet(matrix(m + n, m + n, i, j, if(i <= n, polcoef(u, m + i - j, x), polcoef(g, i - j, x))))
}

\\ (f): the discriminant
poldisc(f) = {
  my(n = poldegree(f), g, one);
  if(n < 1, return(0));
  one = subst(f, variable(f), 1)^0;
  g = deriv(f*one);
  if(!g, 0*one, (-1)^(n*(n - 1)/2)*polresultant(f, g)*pollead(f)^(n - 2 - poldegree(g, variable(f))))
}

\\ (f, g): the series of the products of their coefficients
serconvol(u, g) = {
  my(x = variable(u), low = max(valuation(u, x), valuation(g, x)), end = min(serprec(u, x), serprec(g, x)));
  if(!u, return(O(x^low)));
  x^low*Ser(vector(max(end - low, 0), k, polcoef(u, low + k - 1)*polcoef(g, low + k - 1)), x) + O(x^end)
}

\\ (f, x): the exponent in the O of a series in x, or oo
serprec(u, x) = {
  if(variable(u) != x && variable(u), error("serprec takes only the main variable"), type(u) == "t_SER", valuation(u, x) + #u, oo)
}

\\ (q): the product of 1 - q^k over k >= 1, for a series q
eta(q) = {
  if(!variable(q), error("eta takes only a series, since zeckon has no complex analysis"));
  my(x = variable(q), s = if(type(q) == "t_SER", q, Ser(q, x)), v = valuation(s, x), n = if(v > 0, serprec(s, x)\v + 1));
  if(v < 1, error("eta takes only a series with no constant term"));
  my(end = serprec(s, x), is_power = !s || truncate(s) === x^v, step = if(is_power, v, 1), terms = vector(if(is_power, end, n)));
  for(k = -sqrtint(n), sqrtint(n), my(e = step*k*(3*k - 1)/2); if(e < #terms, terms[e + 1] = (-1)^k));
  if(is_power, Ser(terms, x), subst(Ser(terms), 'x, s) + O(x^end))
}

\\ (n): Ramanujan's tau
ramanujantau(n) = {
  if(n < 1, 0, n^4*sigma(n) - 24*sum(k = 1, n - 1, k^2*(35*k^2 - 52*k*n + 18*n^2)*sigma(k)*sigma(n - k)))
}

\\ (x, n): element n of a vector, column n of a matrix, or coefficient n of a polynomial from the constant up
component(x, n) = if(type(x) == "t_MAT", x[, n], type(x) == "t_POL", Vecrev(x)[n], x[n])

\\ (x, y): [u, v, d] with x*u + y*v = d, the gcd of two integers
gcdext(x, y) = {
  if(type(x) != "t_INT" || type(y) != "t_INT", error("gcdext takes only integers"));
  my(a = [1, 0, abs(x)], b = [0, 1, abs(y)]);
  while(b[3], [a, b] = [b, a - a[3]\b[3]*b]);
  [a[1]*sign(x), a[2]*sign(y), a[3]]
}

\\ (x, y): gcdext(x, y)
bezout(x, y) = gcdext(x, y)

\\ (n, r = 1): the sum of 1/k^r for k from 1 to n
harmonic(n, r = 1) = if(n < 0, error("the index of harmonic is negative"), sum(k = 1, n, k^-r))

\\ (n): the discriminant of the field that the square root of n generates
coredisc(n) = my(d = core(n)); if(d % 4 > 1, 4*d, d)

\\ (f, n, x): the n-th derivative
derivn(u, n, x = if(variable(u), variable(u), 'x)) = {
  if(n < 0, error("the order of a derivative is negative"));
  for(k = 1, n, u = deriv(u, x));
  u
}

\\ (f): the companion matrix of a polynomial
matcompanion(f) = my(n = poldegree(f)); matrix(n, n, i, j, if(j == n, -polcoef(f, i - 1)/pollead(f), i == j + 1))

\\ (f, n): the column of the sums of the k-th powers of the roots, for k from 0 to n
polsym(u, n) = my(g = polrecip(u)); if(!u, error("the zero polynomial has no list of roots")); concat([poldegree(u)]~, vectorv(n, k, polcoef(-deriv(g)/g, k - 1)))

issquare_pointer(x) = if(issquare(x), [1, sqrtint(numerator(x))/sqrtint(denominator(x))], [0])

ispower_pointer(x, k = 0) = {
  my(found = if(k, ispower(x, k), ispower(x)), e = if(k, k, found));
  if(found, [found, sign(x)*sqrtnint(abs(numerator(x)), e)/sqrtnint(denominator(x), e)], [0])
}

isprimepower_pointer(n) = my(k = isprimepower(n)); if(k, [k, sqrtnint(n, k)], [0])

sqrtint_pointer(n) = my(r = sqrtint(n)); [r, n - r^2]

logint_pointer(n, b) = my(k = logint(n, b)); [k, b^k]

mapisdefined_pointer(M, key) = if(mapisdefined(M, key), [1, mapget(M, key)], [0])

vecmax_pointer(v) = my(x = vecmax(v)); [x, least(i = 1, v[i] == x)]

vecmin_pointer(v) = my(x = vecmin(v)); [x, least(i = 1, v[i] == x)]

before_first(from) = ceil(from) - 1

forprimestep_next(p, from, to, step) = {
  my(m = if(type(step) == "t_INT", Mod(from, step), step), q = m.mod, c = if(p, p + q, from + (lift(m) - from) % q));
  if(gcd(lift(m), q) > 1, error("forprimestep takes only a residue that is prime to its modulus"));
  while(c <= to && !ispseudoprime(c), c += q);
  if(c <= to, c)
}

forcomposite_next(n, from, to) = my(m = max(if(n, n + 1, from), 4)); m += ispseudoprime(m); if(m <= to, m)

forfactored_next(last, from, to) = my(n = if(last === 0, from, last[1] + 1)); if(n <= to, [n, factor(n)])

forsquarefree_next(last, from, to) = {
  my(n = least(k = if(last === 0, from, last[1] + 1), issquarefree(k))); if(n <= to, [n, factor(n)])
}

vecsort_by(v, key, flag = 0) = {
  my(places = vecsort(apply(x -> key(x), Vec(v)), , bitor(flag, 1))); if(flag % 2, places, vecextract(v, places))
}

vecsort_with(v, order, flag = 0) = {
  my(places = List());
  foreach(merge_sorted(v, order, 1, #v), i, if(!bittest(flag, 3) || !#places || order(v[places[#places]], v[i]), listput(places, i)));
  places = Vecsmall(if(bittest(flag, 2), Vecrev(places), Vec(places)));
  if(flag % 2, places, vecextract(v, places))
}

merge_sorted(v, order, low, high) = {
  if(low >= high, return([low..high]));
  my(middle = (low + high - 1)\2, left = merge_sorted(v, order, low, middle), right = merge_sorted(v, order, middle + 1, high), i = 0, j = 0);
  vector(high - low + 1, k, if(j == #right || (i < #left && order(v[left[i + 1]], v[right[j + 1]]) <= 0), left[i++], right[j++]))
}

vecsearch_by(v, x, key) = vecsearch_with(v, x, (a, b) -> lex(key(a), key(b)))

vecsearch_with(v, x, order) = {
  my(low = 1, high = #v);
  while(low <= high, my(middle = (low + high)\2, side = order(x, v[middle]));
    if(!side, return(middle), side < 0, high = middle - 1, low = middle + 1));
  0
}
