function drawTree(node, classNames)
%DRAWTREE Draw a tree from createTree.
%   DRAWTREE(NODE, CLASSNAMES) renames classes, one pair a row:
%   drawTree(node, {'y', 'ripe'; 'n', 'unripe'})
    if nargin < 2
        classNames = cell(0, 2);
    end
    [parent, labels, branches] = flatten(node, 0, 1, classNames);
    treeplot(parent);
    % MATLAB and Octave lay trees out differently, so ask the one that is running.
    [x, y] = treelayout(parent);

    style = {'FontWeight', 'bold', 'Interpreter', 'none', ...
             'HorizontalAlignment', 'center', 'VerticalAlignment', 'bottom'};
    for i = 1:numel(parent)
        text(x(i), y(i), labels{i}, 'FontSize', 15, style{:});
    end
    for i = 2:numel(parent)
        ends = [i, parent(i)];
        text(mean(x(ends)), mean(y(ends)), branches{i}, 'FontSize', 12, 'Color', 'blue', style{:});
    end
end

function [parent, labels, branches] = flatten(node, parent, number, classNames)
    % Depth-first lists for the subtree whose root is node NUMBER.
    labels = {nodeLabel(node, classNames)};
    branches = {branchLabel(node)};
    for i = 1:numel(node.children)
        [p, l, b] = flatten(node.children(i), number, number + numel(parent), classNames);
        parent = [parent, p];
        labels = [labels, l];
        branches = [branches, b];
    end
end

function label = nodeLabel(node, classNames)
    if ~isempty(node.children)
        label = asText(node.children(1).name{1});
        return
    end
    label = asText(node.value{1});
    row = find(cellfun(@(name) strcmp(asText(name), label), classNames(:, 1)), 1);
    if ~isempty(row)
        label = asText(classNames{row, 2});
    end
end

function label = branchLabel(node)
    label = '';
    if ~isempty(node.branch)
        label = asText(node.branch{1});
    end
    % Trees saved by the original program have no such field.
    if isfield(node, 'threshold') && ~isempty(node.threshold)
        label = [label, ' ', asText(node.threshold)];
    end
end
