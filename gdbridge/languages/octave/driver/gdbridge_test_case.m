classdef gdbridge_test_case < handle
  % What MATLAB's function-based tests are given. It keeps their data, and checks nothing.
  properties
    TestData = struct();
  end
  methods (Static)
    function qualify(varargin)
    end
  end
end
