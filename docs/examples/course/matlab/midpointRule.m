function s = midpointRule(f, a, b, n)
  h = (b - a) / n;
  s = h * sum(f(a + h * ((1:n) - 0.5)));
end
