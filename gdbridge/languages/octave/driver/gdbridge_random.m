function values = gdbridge_random(kind, place, generator, varargin)
  % Logs the requests for random numbers, to find where those of two programs part.
  %   VALUES = gdbridge_random (KIND, PLACE, GENERATOR, ...)   makes a request
  %   gdbridge_random ('start'), gdbridge_random ('seeded'), LOG = gdbridge_random ('finish')
  % The log has a kind, a place and the sizes for each request. Draws that other code has made between two requests
  % show in the generators' states, and are logged with an empty kind.
  persistent entries = {} states = [];
  mlock();  % outlives a `clear all` in the user's code
  request_limit = 1e4;
  is_logging = numel(entries) < request_limit;
  if strcmp(kind, 'start')
    entries = {};
  elseif is_logging && ~strcmp(kind, 'seeded') && any(states ~= all_states())
    entries{end + 1} = {'', '', []};
  end
  if nargin > 1
    values = generator(varargin{:});
    if is_logging
      entries{end + 1} = {kind, place, size(values)};
    end
  elseif strcmp(kind, 'finish')
    values = entries;
  end
  if is_logging || nargin == 1
    states = all_states();
  end
end

function states = all_states()
  states = [rand('state'); randn('state'); rande('state'); randg('state'); randp('state')];
end
