classdef gdbridge_properties < handle
  % Holds the properties that code has given to one graphics object, which all copies of its handle share.
  properties
    values = struct();
  end
end
