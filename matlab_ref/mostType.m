function [res, row] = mostType(data)
%MOSTTYPE The majority class, as a 1x1 cell; of equals, the first in sort order.
%   [RES, ROW] = MOSTTYPE(DATA) also gives the first row of that class.
    classes = encodeTable(data(:, end));
    row = find(classes == mode(classes), 1);
    res = data(row, end);
    if ~iscell(res)
        res = {res};
    end
end
