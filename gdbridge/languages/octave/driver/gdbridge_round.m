function x = gdbridge_round(x, digits, kind)
  % X = gdbridge_round (X, DIGITS)
  % X = gdbridge_round (X, DIGITS, 'significant')
  % Round to a number of decimals or of significant digits, as MATLAB's round does.
  if nargin > 2 && strcmp(kind, 'significant')
    digits = digits - 1 - floor(log10(abs(x) + (x == 0)));
  end
  up = 10 .^ (digits .* (digits > 0));
  down = 10 .^ (-digits .* (digits < 0));
  rounded = round(x .* up ./ down) ./ up .* down;
  x(isfinite(rounded)) = rounded(isfinite(rounded));
end
