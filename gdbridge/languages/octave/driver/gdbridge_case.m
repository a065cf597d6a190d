function value = gdbridge_case(action, name, value)
  % What staged code shares with the driver during one case.
  %   gdbridge_case ('start', GIVEN, ANSWERS)
  %   VALUE = gdbridge_case ('given', NAME, VALUE)   a script's starting value, or what replaces it
  %   TEXT = gdbridge_case ('answer')                the next answer to input, or [] when none is left
  %   gdbridge_case ('keep', NAME, VALUE)            send a value back
  %   gdbridge_case ('enter', NAME)                  count that a loop starts, under this name
  %   KEPT = gdbridge_case ('finish')
  persistent given = struct() answers = {} kept = struct();
  mlock();  % outlives a `clear all` in the user's code
  switch action
    case 'keep'
      kept.(name) = value;
    case 'enter'
      kept.(name) = 1 + isfield(kept, name);
    case 'finish'
      value = kept;
      kept = struct();
    case 'start'
      given = name;
      answers = value(2:end);
    case 'given'
      if isfield(given, name)
        replacement = given.(name);
        if isnumeric(value) && isvector(value) && isvector(replacement) && iscolumn(value) ~= iscolumn(replacement)
          replacement = merge(isscalar(value), replacement, replacement.');
        end
        value = replacement;
      end
      if isfloat(value)
        kept.(['given.', name]) = value;
      end
    case 'answer'
      value = [];
      if ~isempty(answers)
        value = answers{1};
        answers(1) = [];
      end
  end
end
