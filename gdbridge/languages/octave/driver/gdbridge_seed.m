function state = gdbridge_seed(generators, varargin)
  % gdbridge_seed (GENERATORS, ...)   stands in for rng (...) and rand ('seed', ...), given 'rand', 'randn' or both
  % gdbridge_seed (BASE)              starts a case
  % Each different seed, whatever its value, restarts a generator on the next of the streams that both sides share.
  persistent base = 0 seeds = struct('rand', {{}}, 'randn', {{}});
  mlock();  % outlives a `clear all` in the user's code
  if isnumeric(generators)
    base = generators;
    seeds = struct('rand', {{}}, 'randn', {{}});
    for name = {'rand', 'randn', 'rande', 'randg', 'randp'}
      builtin(name{1}, 'state', [base; 0]);
    end
    return
  end
  if nargout
    state = struct('Type', 'twister', 'Seed', 0, 'State', {{builtin('rand', 'state'), builtin('randn', 'state')}});
  end
  seed = varargin(~cellfun('isclass', varargin, 'char'));
  for name = generators(1:end * (nargin > 1))
    if ~isempty(seed) && isstruct(seed{1})  % a state that was saved
      builtin(name{1}, 'state', seed{1}.State{1 + strcmp(name{1}, 'randn')});
    elseif ~isempty(seed) && numel(seed{1}) >= 624
      builtin(name{1}, 'state', seed{1});
    elseif ~any(strcmp(varargin, 'shuffle'))
      seeds.(name{1}){end + 1} = num2str([seed{:}], 17);
      streams = unique(seeds.(name{1}), 'stable');
      builtin(name{1}, 'state', [base; find(strcmp(streams, seeds.(name{1}){end})) - 1]);
      seeds.(name{1}) = streams;
    end
  end
  gdbridge_random('seeded');
end
