function state = gdbridge_seed(generators, varargin)
  % gdbridge_seed (GENERATORS, ...)   stands in for rng (...) and rand ('seed', ...), given 'rand', 'randn' or both
  % gdbridge_seed (BASE)              starts a case
  % Each different seed, whatever its value, restarts a generator on the next of the streams that both sides share.
  % A case starts with a seed of its own. A seed that nothing was drawn from gives its stream up to the next.
  persistent base = 0 seeds = struct() unused = struct();  % the state that the last seed gave, if that seed was new
  mlock();  % outlives a `clear all` in the user's code
  if isnumeric(generators)
    base = generators;
    for name = {'rand', 'randn', 'rande', 'randg', 'randp'}
      builtin(name{1}, 'state', [base; 0]);
    end
    seeds = struct('rand', {{'none'}}, 'randn', {{'none'}});
    unused = struct('rand', builtin('rand', 'state'), 'randn', builtin('randn', 'state'));
    gdbridge_randperm('start');
    return
  end
  if nargout
    state = struct('Type', 'twister', 'Seed', 0, 'State', {{builtin('rand', 'state'), builtin('randn', 'state')}});
  end
  seed = varargin(~cellfun('isclass', varargin, 'char'));
  is_saved = ~isempty(seed) && (isstruct(seed{1}) || numel(seed{1}) >= 624);
  for name = generators(1:end * (nargin > 1 && ~any(strcmp(varargin, 'shuffle'))))
    generator = name{1};
    if is_saved && isstruct(seed{1})
      builtin(generator, 'state', seed{1}.State{1 + strcmp(generator, 'randn')});
    elseif is_saved
      builtin(generator, 'state', seed{1});
    else
      known = seeds.(generator)(1:end - all(unused.(generator) == builtin(generator, 'state')));
      text = num2str([seed{:}], 17);
      is_new = ~any(strcmp(known, text));
      seeds.(generator) = [known, {text}(is_new)];
      builtin(generator, 'state', [base; find(strcmp(seeds.(generator), text)) - 1]);
    end
    unused.(generator) = merge(~is_saved && is_new, builtin(generator, 'state'), NaN);
  end
  gdbridge_random('seeded');
end
