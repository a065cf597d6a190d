function passes = gdbridge_passes(values, only_draws)
  % PASSES = gdbridge_passes (VALUES, ONLY_DRAWS)
  % Return a cell row of what `for` gives its variable, since `for` cannot walk through a gdbridge_graphic.
  % Where the number of passes is unknown, a loop that ONLY_DRAWS makes one, and any other fails.
  if ~isa(values, 'gdbridge_graphic')
    passes = arrayfun(@(k) values(:, k), 1:size(values(:, :), 2), 'UniformOutput', false);
  elseif isnumeric(size(values))
    passes = cell(1, size(values, 2));
    for k = 1:numel(passes)
      passes{k} = values(:, k);
    end
  elseif only_draws
    passes = {values};
  else
    gdbridge_graphic.refuse();
  end
end
