// Generated from the OpenAPI document by `npm run openapi`. Do not edit.

export interface paths {
    "/v1/workflows": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listWorkflows"];
        put?: never;
        post: operations["createWorkflow"];
        delete: operations["purgeWorkflows"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getWorkflow"];
        put?: never;
        post?: never;
        delete: operations["purgeWorkflow"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/status": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["setWorkflowStatus"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/spec": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getSpec"];
        put: operations["putSpec"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/rights": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getRights"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/access": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getAccessTable"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/rules/{path}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getFieldRule"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/purges": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listPurges"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/templates/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getTemplate"];
        put: operations["putTemplate"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/templates": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listTemplates"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/migrate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["migrateWorkflow"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/templates/{name}/migrate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["migrateWorkflows"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/jobs/{job}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getJob"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tasks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listProjectTasks"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/stats": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listStats"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/attention": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listAttention"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/fields/{path}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getField"];
        put: operations["putField"];
        post: operations["writeField"];
        delete: operations["deleteField"];
        options?: never;
        head?: never;
        patch: operations["patchField"];
        trace?: never;
    };
    "/v1/workflows/{id}/fields": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listFields"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/state": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getState"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/history/{path}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listHistory"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/items/{path}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listItems"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/commits": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["commit"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/audit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listAudit"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/audit/verify": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["verifyAudit"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/refusals": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listRefusals"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/tasks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listTasks"];
        put?: never;
        post: operations["createTask"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/tasks/{task}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getTask"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch: operations["editTask"];
        trace?: never;
    };
    "/v1/workflows/{id}/tasks/{task}/errors": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listTaskErrors"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/tasks/{task}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["cancelTask"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/tasks/{task}/reopen": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["reopenTask"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/claims": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["claimNextTask"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/tasks/{task}/claim": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["claimTask"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/tasks/{task}/heartbeat": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["heartbeatTask"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/tasks/{task}/complete": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["completeTask"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/tasks/{task}/fail": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["failTask"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/tasks/{task}/release": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["releaseTask"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/tasks/{task}/send-back": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["sendBack"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/tasks/{task}/lock": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["lockResources"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/locks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listLocks"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/tasks/{task}/handoff": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["offerHandoff"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/tasks/{task}/handoff/accept": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["acceptHandoff"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/tasks/{task}/handoff/decline": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["declineHandoff"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/watch": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["watchWorkflow"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/budgets": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listBudgets"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/budgets/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getBudget"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/budgets/{name}/spend": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["spendBudget"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/budgets/{name}/reserve": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["reserveBudget"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/budgets/{name}/settle": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["settleBudget"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/budgets/{name}/reservations": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listReservations"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/costs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listCosts"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/quotas": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listQuotas"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/quotas/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getQuota"];
        put: operations["putQuota"];
        post?: never;
        delete: operations["deleteQuota"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/quotas/{name}/take": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["takeQuota"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/quotas/{name}/block": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["blockQuota"];
        delete: operations["unblockQuota"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/approvals": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listApprovals"];
        put?: never;
        post: operations["requestApproval"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/approvals/{approval}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getApproval"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/approvals/{approval}/decision": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["decideApproval"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/effects": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listEffects"];
        put?: never;
        post: operations["beginEffect"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/effects/{effect}/finish": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["finishEffect"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/effects/{effect}/resolve": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["resolveEffect"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/effects/{effect}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getEffect"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/questions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listQuestions"];
        put?: never;
        post: operations["askQuestion"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/questions/{question}/answer": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["answerQuestion"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/questions/{question}/withdraw": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["withdrawQuestion"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/questions/{question}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getQuestion"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/messages": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listMessages"];
        put?: never;
        post: operations["sendMessage"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/inbox": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listInbox"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/messages/{message}/ack": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["acknowledgeMessage"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/messages/{message}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getMessage"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/context": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["getContext"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/receipts/{receipt}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getReceipt"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/explain/{seq}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["explainCommit"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/trace": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listTrace"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/memories": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listMemories"];
        put?: never;
        post: operations["createMemory"];
        delete: operations["forgetScope"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/memories/batch": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["createMemories"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/memories/{memoryId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getMemory"];
        put: operations["updateMemory"];
        post?: never;
        delete: operations["forgetMemory"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/promote": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["promoteField"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/memories/search": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["searchMemories"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/memories/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["exportMemories"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/proposals": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listProposals"];
        put?: never;
        post: operations["createProposal"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/proposals/{proposal}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getProposal"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/proposals/{proposal}/validate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["validateProposal"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/proposals/{proposal}/accept": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["acceptProposal"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/proposals/{proposal}/reject": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["rejectProposal"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/proposals/{proposal}/withdraw": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["withdrawProposal"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/grants": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listGrants"];
        put?: never;
        post: operations["grantAccess"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/grants/revoke": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["revokeGrant"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/checkpoints": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listCheckpoints"];
        put?: never;
        post: operations["createCheckpoint"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/diff": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getDiff"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/restore": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["restoreWorkflow"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/compact": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["compactList"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/fork": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["forkWorkflow"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/forks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listForks"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/erase": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["eraseField"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/artifacts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listArtifacts"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/artifacts/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getArtifact"];
        put: operations["putArtifact"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/artifacts/{name}/content": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getArtifactContent"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/artifacts/{name}/versions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listArtifactVersions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/artifacts/{name}/lineage": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getArtifactLineage"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/artifacts/{name}/validation": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["validateArtifact"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{id}/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["exportWorkflow"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/webhooks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listWebhooks"];
        put?: never;
        post: operations["createWebhook"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/webhooks/{webhookId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getWebhook"];
        put?: never;
        post?: never;
        delete: operations["deleteWebhook"];
        options?: never;
        head?: never;
        patch: operations["updateWebhook"];
        trace?: never;
    };
    "/v1/webhooks/{webhookId}/rotate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["rotateWebhookSecret"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/webhooks/{webhookId}/deliveries": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listWebhookDeliveries"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/webhooks/{webhookId}/deliveries/{delivery}/retry": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["retryWebhookDelivery"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tokens": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["listTokens"];
        put?: never;
        post: operations["createToken"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tokens/{tokenId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        delete: operations["revokeToken"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/whoami": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["whoami"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/healthz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getHealth"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/readyz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getReadiness"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["getMetrics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/mcp": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["callMcp"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/memories/import": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["importMemories"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/imports": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["importWorkflow"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        AcceptHandoffReply: {
            task: components["schemas"]["Task"];
            lease: components["schemas"]["Lease"];
            inputs: {
                [key: string]: components["schemas"]["PinnedInput"];
            };
            /** @description Each dependency's result. */
            dependencies: {
                [key: string]: components["schemas"]["JsonValue"];
            };
            /** @description By id, what the task has waited for: a question's value, or the status of an approval or an effect. */
            answers: {
                [key: string]: components["schemas"]["JsonValue"];
            };
            /** @description Up to 100 that were begun under this task, the doubtful ones first. */
            effects: {
                id: string;
                status: components["schemas"]["EffectStatus"];
                attempt: number;
                idempotent: boolean;
                /** @description Pass it to the outside service. */
                idempotencyKey: string;
                /**
                 * @description A report contradicts this status. It waits to be resolved.
                 * @constant
                 */
                contested?: true;
            }[];
            /** @description The resources that the lease holds. */
            locks: string[];
            /** @description Those whose result did not fit in this reply; read the task. */
            omittedDependencies?: string[];
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        AcceptHandoffRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            /** @description 60 by default. */
            leaseSeconds?: number;
        };
        AcceptProposalReply: {
            id: string;
            status: components["schemas"]["ProposalStatus"];
            results: {
                [key: string]: unknown;
            }[];
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        AcceptProposalRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            /** @description Applied instead of the proposal's own. */
            ops?: components["schemas"]["ProposedOperation"][];
            /** @description The present version of each path that has moved since. */
            ifVersions?: {
                [key: string]: number;
            };
        };
        AccessCell: {
            /** @description Which of the pattern's paths: `all`, those whose `{agent}` is its `own` name, or those of a `{task}` `held` by it. Empty means none. */
            read: ("all" | "own" | "held")[];
            /** @description Which of the pattern's paths: `all`, those whose `{agent}` is its `own` name, or those of a `{task}` `held` by it. Empty means none. */
            write: ("all" | "own" | "held")[];
            /** @description Which of the pattern's paths: `all`, those whose `{agent}` is its `own` name, or those of a `{task}` `held` by it. Empty means none. */
            propose: ("all" | "own" | "held")[];
            /** @description Parts of a value that it reads can be masked. */
            redacted: boolean;
        };
        AccessTable: {
            patterns: {
                pattern: string;
                description?: string;
                reducer: string;
                onConflict: string;
            }[];
            items: {
                /** @description A name, or a pattern that ends in `*`, from the spec's `agents` or its rules. */
                agent: string;
                /** @description False if a rule names it and `agents` does not. It then has no rights. */
                member: boolean;
                roles: string[];
                /** @description In the order of `patterns`. */
                access: components["schemas"]["AccessCell"][];
            }[];
            next: string | null;
        };
        AcknowledgeMessageReply: {
            id: string;
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        AcknowledgeMessageRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
        };
        /** @description In a dry run: the other tasks that it would end, free, or block until someone replans. */
        AffectedTasks: {
            items: {
                task: string;
                status: components["schemas"]["TaskStatus"];
            }[];
            /** @description There may be more than these, of which 100 are listed. */
            more: boolean;
        };
        AffectedWorkflow: {
            /** @description Running tasks that were given an input which has changed. */
            staleTasks?: string[];
            /** @description Approvals that cite a changed field. */
            staleApprovals?: string[];
            /** @description Pending proposals to which the steps could not be applied. */
            expiredProposals?: string[];
            /** @description What was edited in the workflow's own spec, and stays so. */
            keptEdits?: string[];
            /** @description What was edited there, and gives way to a change in the template. */
            replacedEdits?: string[];
            /** @description In a dry run: the steps that can match no field of this workflow. */
            warnings?: string[];
            /** @description Old values that more agents could read afterwards. */
            widens?: components["schemas"]["Widening"][];
            /**
             * @description The search stopped at its limit.
             * @constant
             */
            mayWidenMore?: true;
            /** @description They see the workflow's tasks, questions and log from the start. */
            newMembers?: string[];
            workflow: string;
        };
        /** @description An exact decimal. It is never rounded. */
        Amount: number;
        AnswerQuestionReply: {
            id: string;
            status: components["schemas"]["QuestionStatus"];
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            title?: string;
            description?: string;
            choices?: components["schemas"]["JsonValue"][];
            schema?: components["schemas"]["JsonValue"];
            default?: components["schemas"]["JsonValue"];
            /** @description The answer, or the `default` once it has expired. */
            value?: components["schemas"]["JsonValue"];
            /** @constant */
            erased?: true;
            askedBy: string;
            to: string[];
            task?: string;
            answeredBy?: string;
            /** @description The token's own agent, when it answered as `answeredBy`. */
            actedBy?: string;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            expiresAt?: string;
            /** Format: date-time */
            answeredAt?: string;
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        AnswerQuestionRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            value: components["schemas"]["JsonValue"];
            /**
             * Format: date-time
             * @description The `createdAt` that you read. With any other, nothing is done.
             */
            ifCreatedAt?: string;
        };
        Approval: {
            id: string;
            status: components["schemas"]["ApprovalStatus"];
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            title?: string;
            description?: string;
            requester: string;
            approvers: string[];
            quorum: number;
            reads: {
                [key: string]: number;
            };
            ops: ({
                op: string;
                path: string;
            } & {
                [key: string]: unknown;
            })[];
            /** @description The one effect that it opens. */
            effect?: {
                id: string;
                request?: components["schemas"]["JsonValue"];
                /** @constant */
                erased?: true;
            };
            /** @description The effect that has used it up. */
            usedBy?: string;
            /** @description True if `reads`, `ops` or `effect` leave out what you may not read. */
            withheld: boolean;
            decisions: {
                agent: string;
                actedBy?: string;
                /** @enum {string} */
                decision: "approve" | "reject";
                reason?: string;
                /** @description A commit's number in its workflow. */
                seq: number;
                /** Format: date-time */
                at: string;
            }[];
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            expiresAt?: string;
            /** @description `stale_read` if something in `reads` moved; otherwise the error that an operation met. */
            staleBecause?: {
                code: string;
                path?: string;
            };
            /** @description If asked for: what the fields in `ops` and `reads` hold. */
            current?: {
                [key: string]: {
                    /** @description The `seq` of the commit that last changed it; 0 means absent. */
                    version: number;
                    updatedBy?: string;
                    /** @description Left out if you may not read it, or for its size. */
                    value?: components["schemas"]["JsonValue"];
                    /** @description For a field that accumulates what is written. */
                    reducer?: string;
                };
            };
        };
        /** @description Approves or rejects. One rejection ends the approval; the approval that reaches the quorum applies its operations. */
        ApprovalDecideOperation: {
            /** @constant */
            op: "approval.decide";
            /** @description The approval's id. */
            approval: string;
            /** @enum {string} */
            decision: "approve" | "reject";
            /** @description Every member can read it. */
            reason?: string;
            /**
             * Format: date-time
             * @description The `createdAt` that you read. With any other, nothing is done.
             */
            ifCreatedAt?: string;
        };
        ApprovalPage: {
            items: components["schemas"]["Approval"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        /** @description Asks named approvers for a decision about exact versions, and about operations to apply. */
        ApprovalRequestOperation: {
            /** @constant */
            op: "approval.request";
            id: string;
            /** @description Every member can read it. */
            title: string;
            description?: string;
            /** @description Each is an agent's name, `role:NAME`, or `*` for any member. */
            approvers: string[];
            /** @description 1 by default. */
            quorum?: number;
            /** @description The versions to approve. The approval is stale once any moves. */
            reads?: {
                [key: string]: number;
            };
            /** @description Applied in the approving commit, with the requester's rights and no lease. */
            ops?: components["schemas"]["FieldOperation"][];
            /** @description The one effect that it opens, with exactly this request. */
            effect?: {
                /** @description Names one action, such as `refund-1042`. */
                id: string;
                request?: components["schemas"]["JsonValue"];
            };
            /** @description It expires if still pending after this long. */
            ttlSeconds?: number;
        };
        /** @enum {string} */
        ApprovalStatus: "pending" | "approved" | "rejected" | "expired" | "stale";
        Artifact: {
            name: string;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            /** @description In hex. */
            sha256: string;
            /** @description In bytes. */
            size: number;
            contentType: string;
            producer: string;
            /** Format: date-time */
            createdAt: string;
            task: string | null;
            /** @description The inputs that you may read. */
            from: string[];
            validation: {
                /** @enum {string} */
                status: "valid" | "invalid";
                agent: string;
                /** Format: date-time */
                at: string;
                note?: string;
            } | null;
            /** @description Whether something up its lineage has moved. */
            stale: boolean;
            /** @description What has moved, as far as you may read it. */
            staleBecause: string[];
        };
        ArtifactPage: {
            items: components["schemas"]["Artifact"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        /** @description Stores a version of an artifact from `text` or `base64`. Large content goes to its PUT route. */
        ArtifactPutOperation: {
            /** @constant */
            op: "artifact.put";
            /**
             * @description An artifact's name. It may have slashes.
             * @example report.md
             */
            name: string;
            /** @description Stored as UTF-8. */
            text?: string;
            base64?: string;
            contentType?: string;
            /** @description The task that made it. By default, that of the commit's lease. */
            task?: string;
            from?: string[];
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            ifVersion?: number;
        };
        ArtifactRule: {
            /** @description Each is an agent's name, `role:NAME`, `*`, `{agent}` or `{task}`. */
            read?: string[];
            /** @description Each is an agent's name, `role:NAME`, `*`, `{agent}` or `{task}`. */
            write?: string[];
            /** @description Each is an agent's name, `role:NAME`, `*`, `{agent}` or `{task}`. */
            validate?: string[];
        };
        /** @description Records a verdict on one version of an artifact, in place of any earlier one. Its version stays. */
        ArtifactValidateOperation: {
            /** @constant */
            op: "artifact.validate";
            /**
             * @description An artifact's name. It may have slashes.
             * @example report.md
             */
            name: string;
            /** @description The version that was checked. */
            version: number;
            /** @enum {string} */
            status: "valid" | "invalid";
            note?: string;
        };
        AskQuestionReply: {
            id: string;
            status: components["schemas"]["QuestionStatus"];
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            title?: string;
            description?: string;
            choices?: components["schemas"]["JsonValue"][];
            schema?: components["schemas"]["JsonValue"];
            default?: components["schemas"]["JsonValue"];
            /** @description The answer, or the `default` once it has expired. */
            value?: components["schemas"]["JsonValue"];
            /** @constant */
            erased?: true;
            askedBy: string;
            to: string[];
            task?: string;
            answeredBy?: string;
            /** @description The token's own agent, when it answered as `answeredBy`. */
            actedBy?: string;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            expiresAt?: string;
            /** Format: date-time */
            answeredAt?: string;
            /** @description False if it had been asked before. */
            created: boolean;
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        AskQuestionRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            id: string;
            /** @description Each is an agent's name, `role:NAME`, or `*` for any member. */
            to: string[];
            /** @description Every member can read the question and its answer. */
            title: string;
            description?: string;
            choices?: components["schemas"]["JsonValue"][];
            /** @description JSON Schema 2020-12 for the answer, in place of `choices`. */
            schema?: components["schemas"]["JsonValue"];
            /** @description It expires if still pending after this long. */
            ttlSeconds?: number;
            /** @description Its value once it has expired. */
            default?: components["schemas"]["JsonValue"];
        };
        /** @description The task that the commit belonged to, as it was then. */
        Attempt: {
            id: string;
            title?: string;
            attempt: number;
            dependsOn: string[];
        };
        /** @description Something that waits for this agent's decision. Its other members depend on `kind`. */
        AttentionItem: {
            /** @enum {string} */
            kind: "approval" | "proposal" | "handoff" | "question" | "effect";
            workflow: string;
            /** @description Its own id; for a handoff, the task's. */
            id: string;
            /** @description The agent that asks. */
            from: string;
            title?: string;
            /** Format: date-time */
            since: string;
            /** @description Whom an approval, a question or a handoff names. */
            to?: string[];
            /** @description With `all`: whether it is also in the list without. */
            forYou?: boolean;
        } & {
            [key: string]: unknown;
        };
        AttentionPage: {
            items: components["schemas"]["AttentionItem"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
            /** @description With `waitSeconds`. It changes when this page does, or the newest item beyond it. */
            digest?: string;
        };
        /** @description A commit as the reader may see it. One that touched only what the reader may not read is `{seq}` alone. */
        AuditEntry: {
            /** @description A commit's number in its workflow. */
            seq: number;
            agent?: string;
            /** @description The token's own agent, when it acted as `agent`. */
            actedBy?: string;
            /** Format: date-time */
            at?: string;
            reason?: string | null;
            correlationId?: string | null;
            task?: string;
            reads?: {
                [key: string]: number;
            };
            fence?: number;
            priority?: number;
            receipt?: string;
            traceparent?: string;
            ops?: components["schemas"]["AuditOperation"][];
            hash?: string;
        };
        /** @description Server-sent events: `id` is the `seq`, and `data` an `AuditEntry`. */
        AuditEvents: string;
        /** @description One change. Its other members depend on `op`. */
        AuditOperation: {
            op: string;
            path?: string;
            /** @description The resulting value; for a list, the items that were added. */
            value?: components["schemas"]["JsonValue"];
            /** @description What was fed to `merge`, `sum`, `min` or `max`. */
            added?: components["schemas"]["JsonValue"][];
            /** @constant */
            erased?: true;
            /** @description Whose rights it ran with, if not the commit's agent. */
            agent?: string;
        } & {
            [key: string]: unknown;
        };
        AuditPage: {
            items: components["schemas"]["AuditEntry"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        Awaited: string | {
            question: string;
        } | {
            approval: string;
        } | {
            /** @description Names one action, such as `refund-1042`. */
            effect: string;
        };
        BeginEffectReply: {
            id: string;
            status: components["schemas"]["EffectStatus"];
            attempt: number;
            idempotent: boolean;
            /** @description Pass it to the outside service. */
            idempotencyKey: string;
            /**
             * @description A report contradicts this status. It waits to be resolved.
             * @constant
             */
            contested?: true;
            /** @description When `running`. Send it with the report. */
            token?: string;
            /** Format: date-time */
            expiresAt?: string;
            /** @description When `succeeded`, if you may read the effect. */
            result?: components["schemas"]["JsonValue"];
            /** @constant */
            erased?: true;
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        BeginEffectRequest: {
            /** @description The versions that it rests on. It does not begin if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            /** @description Names one action, such as `refund-1042`. */
            id: string;
            title?: string;
            /** @description What is to be done. The id then stands for this request alone. */
            request?: components["schemas"]["JsonValue"];
            /** @description The outside service honours `idempotencyKey`, so an `unknown` attempt may be repeated. */
            idempotent?: boolean;
            /** @description An approval, which the effect uses up. */
            approval?: string;
            /** @description It turns `unknown` if not reported in this time; 300 by default. */
            timeoutSeconds?: number;
        };
        BlockQuotaRequest: {
            seconds: number;
        };
        BlockedTask: {
            task: string;
            blockers: components["schemas"]["TaskBlocker"][];
        };
        Budget: {
            name: string;
            /** @description Set when the figures are a task's, not the workflow's. */
            task?: string;
            limit?: components["schemas"]["Amount"];
            spent: components["schemas"]["Amount"];
            reserved: components["schemas"]["Amount"];
            /** @description The limit, less what is spent or reserved. */
            remaining?: components["schemas"]["SignedAmount"];
        };
        BudgetPage: {
            items: components["schemas"]["Budget"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        /** @description Sets an amount aside for work whose cost is not known yet. Settle it afterwards. */
        BudgetReserveOperation: {
            /** @constant */
            op: "budget.reserve";
            /** @description The budget's name. */
            name: string;
            amount: components["schemas"]["Amount"];
            /** @description Counts against this task's limit too. A lease implies its task. */
            task?: string;
            /** @description When it is given back unless settled; 3600 by default. */
            ttlSeconds?: number;
        };
        BudgetRule: {
            /** @description Without one, the budget only counts. */
            limit?: components["schemas"]["Amount"];
        };
        /** @description Ends a reservation, once, and charges the true cost; 0 gives it all back. A cost above what is still reserved must fit in what remains. */
        BudgetSettleOperation: {
            /** @constant */
            op: "budget.settle";
            /** @description The budget's name. */
            name: string;
            amount: components["schemas"]["Amount"];
            /** @description The id that `reserve` gave. */
            reservation: string;
            /** @description The money is gone already. It is recorded past a limit, after a lost lease and in a closed workflow. */
            incurred?: boolean;
        };
        /** @description Charges an amount, if every limit covers it. The reply is the balance with the least left. */
        BudgetSpendOperation: {
            /** @constant */
            op: "budget.spend";
            /** @description The budget's name. */
            name: string;
            amount: components["schemas"]["Amount"];
            /** @description Counts against this task's limit too. A lease implies its task. */
            task?: string;
            /** @description The money is gone already. It is recorded past a limit, after a lost lease and in a closed workflow. */
            incurred?: boolean;
        };
        /** Format: binary */
        Bytes: string;
        CancelTaskReply: {
            id: string;
            title?: string;
            status: components["schemas"]["TaskStatus"];
            /**
             * @description The first thing in a blocked task's way.
             * @enum {string}
             */
            blockedOn?: "dependency" | "approval" | "condition" | "retry" | "question" | "effect" | "failedDependency" | "refusedApproval";
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            priority: number;
            /** @description Who may claim it now; after an escalation, `escalateTo`. */
            assignee: string[];
            dependsOn: string[];
            parent?: string;
            holder: string | null;
            /** @description Claims since it was created or reopened. */
            attempt: number;
            /** @description Those that count against `maxAttempts`: failures and expired leases. */
            failures: number;
            maxAttempts: number;
            errorCount: number;
            stale: boolean;
            escalated: boolean;
            /** Format: date-time */
            deadline?: string;
            /** Format: date-time */
            retryAt?: string;
            createdBy: string;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            updatedAt: string;
            /** Format: date-time */
            startedAt?: string;
            finishedBy?: string;
            /** Format: date-time */
            finishedAt?: string;
            input?: components["schemas"]["JsonValue"];
            /** @description Those that you may read. */
            inputs: string[];
            /** @description Those on paths that you may read. */
            when: components["schemas"]["ShownTaskCondition"][];
            approval?: string;
            outputSchema?: components["schemas"]["JsonValue"];
            /** @enum {string} */
            onDependencyFailure: "block" | "cancel" | "fail" | "proceed";
            retryDelaySeconds: number;
            escalateTo?: string[];
            /** @description What a claim locks. */
            resources?: string[];
            reviews?: string[];
            maxRounds?: number;
            /** @description How often it has sent work back. */
            rounds?: number;
            /** @description Why it is blocked: the first 20 reasons. */
            blockers: components["schemas"]["TaskBlocker"][];
            staleBecause: components["schemas"]["StaleCause"][];
            /** @description Of the latest lease. */
            fence?: number;
            /**
             * Format: date-time
             * @description Not given for a past `seq`.
             */
            leaseExpiresAt?: string;
            /** @description Null until it is completed. */
            result: components["schemas"]["JsonValue"];
            /** @description The latest 20, oldest first. */
            errors: components["schemas"]["TaskError"][];
            /** @description Given when it was last reopened or sent back. */
            feedback?: components["schemas"]["JsonValue"];
            /** @description The latest that a holder left when it released the task. */
            note?: string;
            /** @description The latest offer. */
            handoff?: components["schemas"]["Handoff"];
            affected?: components["schemas"]["AffectedTasks"];
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        CancelTaskRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            ifVersion?: number;
        };
        Checkpoint: {
            name: string;
            /** @description A commit's number in its workflow. */
            seq: number;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            specVersion: number;
            agent: string;
            /** Format: date-time */
            at: string;
        };
        /** @description Names the state that this commit leaves, to diff, restore or fork from later. */
        CheckpointCreateOperation: {
            /** @constant */
            op: "checkpoint.create";
            name: string;
        };
        CheckpointPage: {
            items: components["schemas"]["Checkpoint"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        ClaimNextReply: {
            task: components["schemas"]["Task"];
            lease: components["schemas"]["Lease"];
            inputs: {
                [key: string]: components["schemas"]["PinnedInput"];
            };
            /** @description Each dependency's result. */
            dependencies: {
                [key: string]: components["schemas"]["JsonValue"];
            };
            /** @description By id, what the task has waited for: a question's value, or the status of an approval or an effect. */
            answers: {
                [key: string]: components["schemas"]["JsonValue"];
            };
            /** @description Up to 100 that were begun under this task, the doubtful ones first. */
            effects: {
                id: string;
                status: components["schemas"]["EffectStatus"];
                attempt: number;
                idempotent: boolean;
                /** @description Pass it to the outside service. */
                idempotencyKey: string;
                /**
                 * @description A report contradicts this status. It waits to be resolved.
                 * @constant
                 */
                contested?: true;
            }[];
            /** @description The resources that the lease holds. */
            locks: string[];
            /** @description Those whose result did not fit in this reply; read the task. */
            omittedDependencies?: string[];
            agent: string;
            workflow: string;
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        ClaimNextRequest: {
            /** @description Any of the project's by default. */
            workflow?: string;
            /** @description Claims as whichever of these has the best task. The token must be able to act as each. */
            agents?: string[];
            /** @description Only workflows that have all of these. */
            labels?: components["schemas"]["Labels"];
            /** @description Only workflows of this template. */
            template?: string;
            /** @description Only those that are on this version of it. */
            templateVersion?: number;
            /** @description 60 by default. */
            leaseSeconds?: number;
            /** @description Gives back a task that you hold, with a new token, at no cost in attempts or steps. The old token dies. */
            resume?: boolean;
            /** @description If there is nothing yet, how long to wait for something. At most 300 seconds are waited. */
            waitSeconds?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
        };
        ClaimTaskReply: {
            task: components["schemas"]["Task"];
            lease: components["schemas"]["Lease"];
            inputs: {
                [key: string]: components["schemas"]["PinnedInput"];
            };
            /** @description Each dependency's result. */
            dependencies: {
                [key: string]: components["schemas"]["JsonValue"];
            };
            /** @description By id, what the task has waited for: a question's value, or the status of an approval or an effect. */
            answers: {
                [key: string]: components["schemas"]["JsonValue"];
            };
            /** @description Up to 100 that were begun under this task, the doubtful ones first. */
            effects: {
                id: string;
                status: components["schemas"]["EffectStatus"];
                attempt: number;
                idempotent: boolean;
                /** @description Pass it to the outside service. */
                idempotencyKey: string;
                /**
                 * @description A report contradicts this status. It waits to be resolved.
                 * @constant
                 */
                contested?: true;
            }[];
            /** @description The resources that the lease holds. */
            locks: string[];
            /** @description Those whose result did not fit in this reply; read the task. */
            omittedDependencies?: string[];
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        ClaimTaskRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            /** @description 60 by default. */
            leaseSeconds?: number;
            /** @description Gives back a task that you hold, with a new token, at no cost in attempts or steps. The old token dies. */
            resume?: boolean;
        };
        Commit: {
            /** @description A commit's number in its workflow. */
            seq: number;
            /** @description One for each operation, as its own route would reply. */
            results: {
                [key: string]: unknown;
            }[];
            /** @constant */
            dryRun?: true;
        };
        CommitRequest: {
            ops: components["schemas"]["Operation"][];
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
        };
        CompactListReply: {
            path: string;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            /** @description How many items the summary replaced. */
            compacted: number;
            itemCount: number;
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        CompactListRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            /**
             * @description A slash-separated field path.
             * @example shared/plan
             */
            path: string;
            /** @description The `seq` of the last item that the summary covers, or the version that you read. */
            throughSeq: number;
            /** @description One item. It must fit the list's `itemSchema`. */
            summary: components["schemas"]["JsonValue"];
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            ifVersion?: number;
        };
        /** @description Replaces a list's items through `throughSeq` with one summary. Later items stay, and the replaced ones stay in history. */
        CompactOperation: {
            /** @constant */
            op: "compact";
            /**
             * @description A slash-separated field path.
             * @example shared/plan
             */
            path: string;
            /** @description The `seq` of the last item that the summary covers, or the version that you read. */
            throughSeq: number;
            /** @description One item. It must fit the list's `itemSchema`. */
            summary: components["schemas"]["JsonValue"];
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            ifVersion?: number;
        };
        CompleteTaskReply: {
            id: string;
            title?: string;
            status: components["schemas"]["TaskStatus"];
            /**
             * @description The first thing in a blocked task's way.
             * @enum {string}
             */
            blockedOn?: "dependency" | "approval" | "condition" | "retry" | "question" | "effect" | "failedDependency" | "refusedApproval";
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            priority: number;
            /** @description Who may claim it now; after an escalation, `escalateTo`. */
            assignee: string[];
            dependsOn: string[];
            parent?: string;
            holder: string | null;
            /** @description Claims since it was created or reopened. */
            attempt: number;
            /** @description Those that count against `maxAttempts`: failures and expired leases. */
            failures: number;
            maxAttempts: number;
            errorCount: number;
            stale: boolean;
            escalated: boolean;
            /** Format: date-time */
            deadline?: string;
            /** Format: date-time */
            retryAt?: string;
            createdBy: string;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            updatedAt: string;
            /** Format: date-time */
            startedAt?: string;
            finishedBy?: string;
            /** Format: date-time */
            finishedAt?: string;
            input?: components["schemas"]["JsonValue"];
            /** @description Those that you may read. */
            inputs: string[];
            /** @description Those on paths that you may read. */
            when: components["schemas"]["ShownTaskCondition"][];
            approval?: string;
            outputSchema?: components["schemas"]["JsonValue"];
            /** @enum {string} */
            onDependencyFailure: "block" | "cancel" | "fail" | "proceed";
            retryDelaySeconds: number;
            escalateTo?: string[];
            /** @description What a claim locks. */
            resources?: string[];
            reviews?: string[];
            maxRounds?: number;
            /** @description How often it has sent work back. */
            rounds?: number;
            /** @description Why it is blocked: the first 20 reasons. */
            blockers: components["schemas"]["TaskBlocker"][];
            staleBecause: components["schemas"]["StaleCause"][];
            /** @description Of the latest lease. */
            fence?: number;
            /**
             * Format: date-time
             * @description Not given for a past `seq`.
             */
            leaseExpiresAt?: string;
            /** @description Null until it is completed. */
            result: components["schemas"]["JsonValue"];
            /** @description The latest 20, oldest first. */
            errors: components["schemas"]["TaskError"][];
            /** @description Given when it was last reopened or sent back. */
            feedback?: components["schemas"]["JsonValue"];
            /** @description The latest that a holder left when it released the task. */
            note?: string;
            /** @description The latest offer. */
            handoff?: components["schemas"]["Handoff"];
            /** @description One for each of `ops`. */
            results: {
                [key: string]: unknown;
            }[];
            /** @description A commit's number in its workflow. */
            seq: number;
            /** @description The claim that `next` asked for; null if there is none. */
            next?: components["schemas"]["ClaimNextReply"] | null;
        };
        CompleteTaskRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            /** @description The claim's token. Needed unless it is the commit's lease. */
            token?: string;
            /** @description Every member may read it. */
            result?: components["schemas"]["JsonValue"];
            ops?: components["schemas"]["Operation"][];
            /** @description What the work has cost, by budget. It is recorded also past a limit. */
            cost?: {
                [key: string]: components["schemas"]["Amount"];
            };
            /** @description Completes though inputs have moved. The task is marked `stale`. */
            acceptStale?: boolean;
            /** @description Then claims, as POST /v1/claims would. */
            next?: components["schemas"]["ClaimNextRequest"];
        };
        Context: {
            text: string;
            /** @description The count of `text` in the encoding; never over `maxTokens`. */
            tokens: number;
            /** @description A commit's number in its workflow. */
            seq: number;
            /** @description The fields and artifacts in `text`. */
            items: components["schemas"]["ShownItem"][];
            omitted: {
                items: {
                    /** @enum {string} */
                    kind: "goal" | "task" | "field" | "item" | "artifact" | "message" | "proposal" | "memory" | "effect" | "question";
                    /** @description Of a field or one of its items, or `artifact:NAME`. */
                    path?: string;
                    /** @description Of anything else. */
                    id?: string;
                    part?: string;
                    version: number;
                    itemsLeftOut?: number;
                }[];
                /** @description Still more was left out. */
                more: boolean;
            };
            /** @description Cite it in the commits that follow from this view. */
            receipt: string;
            /** @description With `structured`: one for each line of `text` below a heading. */
            entries?: components["schemas"]["ContextEntry"][];
        };
        ContextEntry: {
            /** @enum {string} */
            section: "goal" | "task" | "inputs" | "handoff" | "attempts" | "effects" | "questions" | "memories" | "decisions" | "state" | "artifacts" | "proposals" | "messages";
            /** @enum {string} */
            kind: "goal" | "task" | "field" | "item" | "artifact" | "message" | "proposal" | "memory" | "effect" | "question";
            /** @description Of a field or one of its items, or `artifact:NAME`. */
            path?: string;
            /** @description Of anything else. */
            id?: string;
            part?: string;
            version: number;
            updatedBy: string;
            stale: boolean;
            proposed: boolean;
            note?: string;
            value?: components["schemas"]["JsonValue"];
            /**
             * @description `value` holds only passages. A string that is cut is the array of its passages.
             * @constant
             */
            partial?: true;
            /** @description Of a partial entry: the URL to GET it whole. */
            rest?: string;
        };
        ContextRequest: {
            maxTokens: number;
            task?: string;
            /** @description Limits other state to these patterns, most needed first. End with `**` to take the rest too. */
            include?: string[];
            /** @description Leaves these patterns out of other state, even where `include` names them. */
            exclude?: string[];
            /** @description Only what changed after this commit, such as an earlier view's `seq`. */
            since?: number;
            /** @description Ranks fields, and finds memories. */
            query?: string;
            /**
             * @description `o200k_base` by default.
             * @enum {string}
             */
            encoding?: "o200k_base" | "cl100k_base";
            /**
             * @description `whole` by default. With `passages`, what does not fit whole may come as verbatim passages.
             * @enum {string}
             */
            fit?: "whole" | "passages";
            /** @description Adds `entries`, to render the view yourself. */
            structured?: boolean;
        };
        Cost: {
            /** @description With `by=task`. Null is what was spent on no task. */
            task?: string | null;
            /** @description With `by=agent`. Null is what a fork brought from release 0.1.0. */
            agent?: string | null;
            /** @description By budget. A task's leaves out its subtasks'. */
            spent: {
                [key: string]: components["schemas"]["Amount"];
            };
        };
        CostPage: {
            items: components["schemas"]["Cost"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        CreateCheckpointReply: {
            name: string;
            /** @description A commit's number in its workflow. */
            seq: number;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            specVersion: number;
        };
        CreateCheckpointRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            name: string;
        };
        CreateMemoriesRequest: {
            /**
             * @description `project`, `agent:NAME` or `user:ID`.
             * @example user:42
             */
            scope: string;
            items: {
                /** @description What search looks at. */
                text: string;
                /** @description Unique in its scope. Writing to a key that is taken replaces that memory. */
                key?: string;
                /** @description Kept with the memory, and not searched. */
                data?: components["schemas"]["JsonValue"];
                tags?: string[];
                /** @description When it happened, if not now. */
                occurredAt?: string;
                /** @description The conversation or run that it came from. A hit lends weight to its neighbours there. */
                episode?: string;
                /** @description From a model of your choice; one size for a whole scope. Needs pgvector. */
                embedding?: number[];
                ttlSeconds?: number;
                /** @description The version that the memory must have; 0 means absent. */
                ifVersion?: number;
                /** @description The memory of this scope that it corrects. That one is kept, and hidden. */
                supersedes?: string;
                /** @description If a memory of the scope says the same, gives that one and stores nothing. */
                dedupe?: boolean;
            }[];
        };
        CreateMemoryRequest: {
            /** @description What search looks at. */
            text: string;
            /** @description Unique in its scope. Writing to a key that is taken replaces that memory. */
            key?: string;
            /** @description Kept with the memory, and not searched. */
            data?: components["schemas"]["JsonValue"];
            tags?: string[];
            /** @description When it happened, if not now. */
            occurredAt?: string;
            /** @description The conversation or run that it came from. A hit lends weight to its neighbours there. */
            episode?: string;
            /** @description From a model of your choice; one size for a whole scope. Needs pgvector. */
            embedding?: number[];
            ttlSeconds?: number;
            /** @description The version that the memory must have; 0 means absent. */
            ifVersion?: number;
            /** @description The memory of this scope that it corrects. That one is kept, and hidden. */
            supersedes?: string;
            /** @description If a memory of the scope says the same, gives that one and stores nothing. */
            dedupe?: boolean;
            /**
             * @description `project`, `agent:NAME` or `user:ID`.
             * @example user:42
             */
            scope: string;
        };
        CreateProposalReply: {
            id: string;
            status: components["schemas"]["ProposalStatus"];
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        CreateProposalRequest: {
            /** @description The versions that the proposal relies on. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            ops: components["schemas"]["ProposedOperation"][];
            /** @description It expires if still pending after this long. */
            ttlSeconds?: number;
        };
        CreateTaskReply: {
            id: string;
            title?: string;
            status: components["schemas"]["TaskStatus"];
            /**
             * @description The first thing in a blocked task's way.
             * @enum {string}
             */
            blockedOn?: "dependency" | "approval" | "condition" | "retry" | "question" | "effect" | "failedDependency" | "refusedApproval";
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            priority: number;
            /** @description Who may claim it now; after an escalation, `escalateTo`. */
            assignee: string[];
            dependsOn: string[];
            parent?: string;
            holder: string | null;
            /** @description Claims since it was created or reopened. */
            attempt: number;
            /** @description Those that count against `maxAttempts`: failures and expired leases. */
            failures: number;
            maxAttempts: number;
            errorCount: number;
            stale: boolean;
            escalated: boolean;
            /** Format: date-time */
            deadline?: string;
            /** Format: date-time */
            retryAt?: string;
            createdBy: string;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            updatedAt: string;
            /** Format: date-time */
            startedAt?: string;
            finishedBy?: string;
            /** Format: date-time */
            finishedAt?: string;
            input?: components["schemas"]["JsonValue"];
            /** @description Those that you may read. */
            inputs: string[];
            /** @description Those on paths that you may read. */
            when: components["schemas"]["ShownTaskCondition"][];
            approval?: string;
            outputSchema?: components["schemas"]["JsonValue"];
            /** @enum {string} */
            onDependencyFailure: "block" | "cancel" | "fail" | "proceed";
            retryDelaySeconds: number;
            escalateTo?: string[];
            /** @description What a claim locks. */
            resources?: string[];
            reviews?: string[];
            maxRounds?: number;
            /** @description How often it has sent work back. */
            rounds?: number;
            /** @description Why it is blocked: the first 20 reasons. */
            blockers: components["schemas"]["TaskBlocker"][];
            staleBecause: components["schemas"]["StaleCause"][];
            /** @description Of the latest lease. */
            fence?: number;
            /**
             * Format: date-time
             * @description Not given for a past `seq`.
             */
            leaseExpiresAt?: string;
            /** @description Null until it is completed. */
            result: components["schemas"]["JsonValue"];
            /** @description The latest 20, oldest first. */
            errors: components["schemas"]["TaskError"][];
            /** @description Given when it was last reopened or sent back. */
            feedback?: components["schemas"]["JsonValue"];
            /** @description The latest that a holder left when it released the task. */
            note?: string;
            /** @description The latest offer. */
            handoff?: components["schemas"]["Handoff"];
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        CreateTaskRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            /** @description Higher goes first. 0 by default. */
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            id: string;
            title?: string | null;
            /** @description What the worker needs to know. Every member may read it. */
            input?: components["schemas"]["JsonValue"];
            /** @description Who may claim it. Any member by default. */
            assignee?: string[] | null;
            dependsOn?: string[] | null;
            /**
             * @description What a failed or cancelled dependency does to this task. `block` by default.
             * @enum {string}
             */
            onDependencyFailure?: "block" | "cancel" | "fail" | "proceed";
            /** @description All must hold for it to be ready. */
            when?: components["schemas"]["TaskCondition"][] | null;
            /** @description The id of an approval that must be granted first. */
            approval?: string | null;
            /** @description A claim reads these and pins their versions. */
            inputs?: string[] | null;
            /** @description JSON Schema 2020-12 for the result. */
            outputSchema?: components["schemas"]["JsonValue"];
            /** @description 3 by default. */
            maxAttempts?: number;
            /** @description The wait after the first failure. It doubles with each further one. */
            retryDelaySeconds?: number;
            deadline?: string | null;
            /** @description Who gets the task when its attempts or its time run out. */
            escalateTo?: string[] | null;
            /** @description Limits for this task and its subtasks, over all attempts. A spend counts against the workflow's too. */
            budgets?: {
                [key: string]: components["schemas"]["BudgetRule"];
            };
            resources?: string[] | null;
            /** @description Tasks that it depends on, and that its holder may send back. */
            reviews?: string[] | null;
            /** @description How often it may send work back. 5 by default. */
            maxRounds?: number;
            /** @description Makes it a subtask, which the parent's holder may create. */
            parent?: string;
        };
        CreateTokenRequest: {
            agent: string;
            project?: string;
            /** @description Limits the token to one workflow. */
            workflow?: string;
            /** @description The agents that it may name in `Stateboard-Agent`. */
            actAs?: string | string[];
            /** @description The end users whose memories it may reach. */
            user?: string | string[];
            /**
             * @description With `read`, it cannot change the memories of the scope `project`. `write` by default.
             * @enum {string}
             */
            projectMemory?: "read" | "write";
            admin?: boolean;
            ttlSeconds?: number;
        };
        CreateWebhookRequest: {
            /** @description Where to post each event. */
            url: string;
            events: ("*" | "workflow.*" | "task.*" | "approval.*" | "question.*" | "proposal.*" | "effect.*" | "workflow.completed" | "workflow.failed" | "workflow.paused" | "task.ready" | "task.failed" | "approval.requested" | "approval.decided" | "question.asked" | "question.answered" | "proposal.created" | "effect.unknown")[];
            labels?: components["schemas"]["Labels"];
        };
        CreateWorkflowRequest: {
            id?: string;
            /** @description Gives the spec. `goal` then replaces the template's, and `labels` and `ops` follow its own. */
            template?: string;
            /** @description The latest by default. */
            templateVersion?: number;
            goal?: string;
            labels?: components["schemas"]["Labels"];
            /** @description The members; a key may end in `*`. Omitted, every agent of the project is one. */
            agents?: {
                [key: string]: components["schemas"]["Member"];
            };
            /** @description Rules by path pattern. */
            fields?: {
                [key: string]: components["schemas"]["FieldRule"];
            };
            /** @description False leaves out the default field rules. */
            defaultFields?: boolean;
            /** @description Rules by artifact name pattern. */
            artifacts?: {
                [key: string]: components["schemas"]["ArtifactRule"];
            };
            /** @description Rules by an effect's id. A key may end in `*`. */
            effects?: {
                [key: string]: components["schemas"]["EffectRule"];
            };
            /** @description Each is an agent's name, `role:NAME`, or `*` for any member. */
            taskManagers?: string[];
            /** @description Spending limits by name, such as `tokens` or `usd`. */
            budgets?: {
                [key: string]: components["schemas"]["BudgetRule"];
            };
            /** @description Open to the members while the workflow runs. The token that writes the spec must hold each. */
            memoryScopes?: string[];
            maxSteps?: number;
            stallAfterSteps?: number;
            /** Format: date-time */
            deadline?: string;
            /**
             * @description What happens once no unfinished task can ever run. `pause` by default.
             * @enum {string}
             */
            onDeadEnd?: "pause" | "fail";
            autoComplete?: boolean;
            retentionSeconds?: number;
            ops?: components["schemas"]["Operation"][];
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
        };
        CreatedWorkflow: {
            id: string;
            /** @description A commit's number in its workflow. */
            seq: number;
            status: components["schemas"]["WorkflowStatus"];
            goal?: string;
            labels?: components["schemas"]["Labels"];
            creator: string;
            template?: string;
            /** @description It stays on this version until it is migrated. */
            templateVersion?: number;
            /** @description One for each operation, as its own route would reply. */
            results: {
                [key: string]: unknown;
            }[];
        };
        DecideApprovalReply: {
            id: string;
            status: components["schemas"]["ApprovalStatus"];
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            title?: string;
            description?: string;
            requester: string;
            approvers: string[];
            quorum: number;
            reads: {
                [key: string]: number;
            };
            ops: ({
                op: string;
                path: string;
            } & {
                [key: string]: unknown;
            })[];
            /** @description The one effect that it opens. */
            effect?: {
                id: string;
                request?: components["schemas"]["JsonValue"];
                /** @constant */
                erased?: true;
            };
            /** @description The effect that has used it up. */
            usedBy?: string;
            /** @description True if `reads`, `ops` or `effect` leave out what you may not read. */
            withheld: boolean;
            decisions: {
                agent: string;
                actedBy?: string;
                /** @enum {string} */
                decision: "approve" | "reject";
                reason?: string;
                /** @description A commit's number in its workflow. */
                seq: number;
                /** Format: date-time */
                at: string;
            }[];
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            expiresAt?: string;
            /** @description `stale_read` if something in `reads` moved; otherwise the error that an operation met. */
            staleBecause?: {
                code: string;
                path?: string;
            };
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        DecideApprovalRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Every member can read it. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            /** @enum {string} */
            decision: "approve" | "reject";
            /**
             * Format: date-time
             * @description The `createdAt` that you read. With any other, nothing is done.
             */
            ifCreatedAt?: string;
        };
        DeclineHandoffReply: {
            id: string;
            title?: string;
            status: components["schemas"]["TaskStatus"];
            /**
             * @description The first thing in a blocked task's way.
             * @enum {string}
             */
            blockedOn?: "dependency" | "approval" | "condition" | "retry" | "question" | "effect" | "failedDependency" | "refusedApproval";
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            priority: number;
            /** @description Who may claim it now; after an escalation, `escalateTo`. */
            assignee: string[];
            dependsOn: string[];
            parent?: string;
            holder: string | null;
            /** @description Claims since it was created or reopened. */
            attempt: number;
            /** @description Those that count against `maxAttempts`: failures and expired leases. */
            failures: number;
            maxAttempts: number;
            errorCount: number;
            stale: boolean;
            escalated: boolean;
            /** Format: date-time */
            deadline?: string;
            /** Format: date-time */
            retryAt?: string;
            createdBy: string;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            updatedAt: string;
            /** Format: date-time */
            startedAt?: string;
            finishedBy?: string;
            /** Format: date-time */
            finishedAt?: string;
            input?: components["schemas"]["JsonValue"];
            /** @description Those that you may read. */
            inputs: string[];
            /** @description Those on paths that you may read. */
            when: components["schemas"]["ShownTaskCondition"][];
            approval?: string;
            outputSchema?: components["schemas"]["JsonValue"];
            /** @enum {string} */
            onDependencyFailure: "block" | "cancel" | "fail" | "proceed";
            retryDelaySeconds: number;
            escalateTo?: string[];
            /** @description What a claim locks. */
            resources?: string[];
            reviews?: string[];
            maxRounds?: number;
            /** @description How often it has sent work back. */
            rounds?: number;
            /** @description Why it is blocked: the first 20 reasons. */
            blockers: components["schemas"]["TaskBlocker"][];
            staleBecause: components["schemas"]["StaleCause"][];
            /** @description Of the latest lease. */
            fence?: number;
            /**
             * Format: date-time
             * @description Not given for a past `seq`.
             */
            leaseExpiresAt?: string;
            /** @description Null until it is completed. */
            result: components["schemas"]["JsonValue"];
            /** @description The latest 20, oldest first. */
            errors: components["schemas"]["TaskError"][];
            /** @description Given when it was last reopened or sent back. */
            feedback?: components["schemas"]["JsonValue"];
            /** @description The latest that a holder left when it released the task. */
            note?: string;
            /** @description The latest offer. */
            handoff?: components["schemas"]["Handoff"];
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        DeclineHandoffRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            /**
             * Format: date-time
             * @description The `offeredAt` that you read. With any other, nothing is done.
             */
            ifOfferedAt?: string;
        };
        /** @description Removes the field. Its history stays. */
        DeleteOperation: {
            /** @constant */
            op: "delete";
            /**
             * @description A slash-separated field path.
             * @example shared/plan
             */
            path: string;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            ifVersion?: number;
        };
        /** @enum {string} */
        DeliveryStatus: "pending" | "delivered" | "failed";
        DiffPage: {
            items: components["schemas"]["Difference"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        Difference: {
            path: string;
            /** @enum {string} */
            change: "added" | "changed" | "removed";
            /** @description Absent if the field did not exist. */
            before?: components["schemas"]["JsonValue"];
            /** @description Absent if the field did not exist. */
            after?: components["schemas"]["JsonValue"];
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            beforeVersion: number;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            afterVersion: number;
            /**
             * @description A side is left out because it was erased.
             * @constant
             */
            erased?: true;
            /**
             * @description The list is left out for its size; read `…/items?at=`.
             * @constant
             */
            tooLarge?: true;
        };
        EditTaskReply: {
            id: string;
            title?: string;
            status: components["schemas"]["TaskStatus"];
            /**
             * @description The first thing in a blocked task's way.
             * @enum {string}
             */
            blockedOn?: "dependency" | "approval" | "condition" | "retry" | "question" | "effect" | "failedDependency" | "refusedApproval";
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            priority: number;
            /** @description Who may claim it now; after an escalation, `escalateTo`. */
            assignee: string[];
            dependsOn: string[];
            parent?: string;
            holder: string | null;
            /** @description Claims since it was created or reopened. */
            attempt: number;
            /** @description Those that count against `maxAttempts`: failures and expired leases. */
            failures: number;
            maxAttempts: number;
            errorCount: number;
            stale: boolean;
            escalated: boolean;
            /** Format: date-time */
            deadline?: string;
            /** Format: date-time */
            retryAt?: string;
            createdBy: string;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            updatedAt: string;
            /** Format: date-time */
            startedAt?: string;
            finishedBy?: string;
            /** Format: date-time */
            finishedAt?: string;
            input?: components["schemas"]["JsonValue"];
            /** @description Those that you may read. */
            inputs: string[];
            /** @description Those on paths that you may read. */
            when: components["schemas"]["ShownTaskCondition"][];
            approval?: string;
            outputSchema?: components["schemas"]["JsonValue"];
            /** @enum {string} */
            onDependencyFailure: "block" | "cancel" | "fail" | "proceed";
            retryDelaySeconds: number;
            escalateTo?: string[];
            /** @description What a claim locks. */
            resources?: string[];
            reviews?: string[];
            maxRounds?: number;
            /** @description How often it has sent work back. */
            rounds?: number;
            /** @description Why it is blocked: the first 20 reasons. */
            blockers: components["schemas"]["TaskBlocker"][];
            staleBecause: components["schemas"]["StaleCause"][];
            /** @description Of the latest lease. */
            fence?: number;
            /**
             * Format: date-time
             * @description Not given for a past `seq`.
             */
            leaseExpiresAt?: string;
            /** @description Null until it is completed. */
            result: components["schemas"]["JsonValue"];
            /** @description The latest 20, oldest first. */
            errors: components["schemas"]["TaskError"][];
            /** @description Given when it was last reopened or sent back. */
            feedback?: components["schemas"]["JsonValue"];
            /** @description The latest that a holder left when it released the task. */
            note?: string;
            /** @description The latest offer. */
            handoff?: components["schemas"]["Handoff"];
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        EditTaskRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            /** @description Higher goes first. 0 by default. */
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            title?: string | null;
            /** @description What the worker needs to know. Every member may read it. */
            input?: components["schemas"]["JsonValue"];
            /** @description Who may claim it. Any member by default. */
            assignee?: string[] | null;
            dependsOn?: string[] | null;
            /**
             * @description What a failed or cancelled dependency does to this task. `block` by default.
             * @enum {string}
             */
            onDependencyFailure?: "block" | "cancel" | "fail" | "proceed";
            /** @description All must hold for it to be ready. */
            when?: components["schemas"]["TaskCondition"][] | null;
            /** @description The id of an approval that must be granted first. */
            approval?: string | null;
            /** @description A claim reads these and pins their versions. */
            inputs?: string[] | null;
            /** @description JSON Schema 2020-12 for the result. */
            outputSchema?: components["schemas"]["JsonValue"];
            /** @description 3 by default. */
            maxAttempts?: number;
            /** @description The wait after the first failure. It doubles with each further one. */
            retryDelaySeconds?: number;
            deadline?: string | null;
            /** @description Who gets the task when its attempts or its time run out. */
            escalateTo?: string[] | null;
            /** @description Limits for this task and its subtasks, over all attempts. A spend counts against the workflow's too. */
            budgets?: {
                [key: string]: components["schemas"]["BudgetRule"];
            };
            resources?: string[] | null;
            /** @description Tasks that it depends on, and that its holder may send back. */
            reviews?: string[] | null;
            /** @description How often it may send work back. 5 by default. */
            maxRounds?: number;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            ifVersion?: number;
        };
        Effect: {
            id: string;
            status: components["schemas"]["EffectStatus"];
            attempt: number;
            idempotent: boolean;
            /** @description Pass it to the outside service. */
            idempotencyKey: string;
            /**
             * @description A report contradicts this status. It waits to be resolved.
             * @constant
             */
            contested?: true;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            title?: string;
            request?: components["schemas"]["JsonValue"];
            result?: components["schemas"]["JsonValue"];
            error?: components["schemas"]["JsonValue"];
            /** @description Given with a resolution. */
            reason?: string;
            /** @constant */
            erased?: true;
            /** @description Who began the latest attempt. */
            agent: string;
            task?: string;
            approval?: string;
            /** @description Those that you may read. */
            reads?: {
                [key: string]: number;
            };
            resolvedBy?: string;
            /** Format: date-time */
            startedAt: string;
            /**
             * Format: date-time
             * @description While it runs: when it turns `unknown`.
             */
            expiresAt?: string;
            /** Format: date-time */
            updatedAt: string;
            /** @description The latest 20 reports and resolutions, oldest first. Not in listings. */
            reports?: {
                /** @enum {string} */
                status: "succeeded" | "failed";
                attempt: number;
                agent: string;
                /** @description The token's own agent, when it acted as `agent`. */
                actedBy?: string;
                /** Format: date-time */
                at: string;
                /** @constant */
                resolution?: true;
                /** @constant */
                contradicts?: true;
                result?: components["schemas"]["JsonValue"];
                error?: components["schemas"]["JsonValue"];
                /** @description Given with a resolution. */
                reason?: string;
            }[];
        };
        /** @description Records that something is about to be done outside. Go ahead only on `running`: one that has succeeded gives its result instead. */
        EffectBeginOperation: {
            /** @constant */
            op: "effect.begin";
            /** @description Names one action, such as `refund-1042`. */
            id: string;
            title?: string;
            /** @description What is to be done. The id then stands for this request alone. */
            request?: components["schemas"]["JsonValue"];
            /** @description The outside service honours `idempotencyKey`, so an `unknown` attempt may be repeated. */
            idempotent?: boolean;
            /** @description An approval, which the effect uses up. */
            approval?: string;
            /** @description The versions that it rests on. It does not begin if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description It turns `unknown` if not reported in this time; 300 by default. */
            timeoutSeconds?: number;
        };
        /** @description Reports how an attempt ended, however late. `failed` means that it certainly did not happen: if in doubt, say `unknown`. */
        EffectFinishOperation: {
            /** @constant */
            op: "effect.finish";
            /** @description Names one action, such as `refund-1042`. */
            effect: string;
            /**
             * @description `unknown` gives up on a running attempt at once, as its timeout would.
             * @enum {string}
             */
            status: "succeeded" | "failed" | "unknown";
            /** @description The one that its begin gave. */
            token: string;
            /** @description What the outside service gave. A later begin gets it. */
            result?: components["schemas"]["JsonValue"];
            error?: components["schemas"]["JsonValue"];
            /** @description What the work has cost, by budget. It is recorded also past a limit. */
            cost?: {
                [key: string]: components["schemas"]["Amount"];
            };
        };
        EffectPage: {
            items: components["schemas"]["Effect"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        /** @description Says whether an `unknown` or contested effect happened, after checking outside. `failed` lets it be begun again. */
        EffectResolveOperation: {
            /** @constant */
            op: "effect.resolve";
            /** @description Names one action, such as `refund-1042`. */
            effect: string;
            /** @enum {string} */
            status: "succeeded" | "failed";
            /** @description What the outside service gave. A later begin gets it. */
            result?: components["schemas"]["JsonValue"];
            reason: string;
            /** @description The attempt that you checked. The resolution is refused if another has begun since. */
            attempt?: number;
            /**
             * Format: date-time
             * @description The `updatedAt` that you read. With any other, nothing is done.
             */
            ifUpdatedAt?: string;
        };
        EffectRule: {
            /** @description Who may begin it. Any member by default. */
            perform?: string[];
            /** @description Any member by default. */
            read?: string[];
            /** @description Who settles an `unknown` one. Coordinators by default. */
            resolve?: string[];
            /** @description It needs an approval by one of these, which carries it. */
            approvers?: string[];
        };
        /** @enum {string} */
        EffectStatus: "running" | "succeeded" | "failed" | "unknown";
        EraseFieldReply: {
            path: string;
            /** @description The paths that migrations moved its values to or from. They are erased there too. */
            moved?: components["schemas"]["MovedCopy"][];
            /** @description A commit's number in its workflow. */
            seq: number;
            /** @description The forks in which it is erased too. */
            forks: string[];
            /** @description The forks that keep a copy. */
            surviving: string[];
        };
        EraseFieldRequest: {
            /** @description A field's path. `/effects/ID` or `/questions/ID` erases what was written into one of those. */
            path: string;
            /** @description Leave the field in forks, and list them as `surviving`. */
            keepForks?: boolean;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
        };
        /** @description Removes a field and forgets every value that it has held, here and in forks. For admins. */
        EraseOperation: {
            /** @constant */
            op: "erase";
            /** @description A field's path. `/effects/ID` or `/questions/ID` erases what was written into one of those. */
            path: string;
            /** @description Leave the field in forks, and list them as `surviving`. */
            keepForks?: boolean;
        };
        Explanation: {
            commit: components["schemas"]["AuditEntry"];
            task?: components["schemas"]["Attempt"];
            receipt?: components["schemas"]["Receipt"];
            saw: {
                path: string;
                /** @description The `seq` of the commit that last changed it; 0 means absent. */
                version: number;
                /** @description Null if the agent saw that it was absent. */
                updatedBy: string | null;
                /** @description The cited receipt, the commit's `reads`, or the task's pinned inputs. */
                via: ("receipt" | "reads" | "input")[];
                /** @description The `seq` of the commit that last changed it; 0 means absent. */
                currentVersion: number;
                changedSince: boolean;
                /** @description The view lacked this many of the list's items. */
                itemsLeftOut?: number;
                /** @description Of a list: the places, from 1, of the items that came whole, unless all did. */
                wholeItems?: number[];
                /**
                 * @description The view showed the value, or some of the items, as passages.
                 * @constant
                 */
                partial?: true;
                /** @description All of it as it was then, even if the view showed a part; for an artifact, its hash, size and type. */
                value?: components["schemas"]["JsonValue"];
                /** @description What the view showed of a `partial` value, exactly as it showed it. */
                passages?: {
                    /** @description Of a list: the item's place, from 1. */
                    item?: number;
                    /** @description The `seq` of the commit that last changed it; 0 means absent. */
                    version: number;
                    updatedBy: string;
                    /** @description The start and end of each passage in the value's text, as the agent was shown it. */
                    spans: number[][];
                    value: components["schemas"]["JsonValue"];
                }[];
                /** @constant */
                erased?: true;
                /**
                 * @description Left out for the reply's size; read it with `?at=`.
                 * @constant
                 */
                tooLarge?: true;
            }[];
            /** @description The commits behind it, nearest first. */
            causes: {
                /** @description A commit's number in its workflow. */
                seq: number;
                agent: string;
                /** Format: date-time */
                at: string;
                reason: string | null;
                correlationId: string | null;
                task?: components["schemas"]["Attempt"];
                ops: {
                    op: string;
                    path?: string;
                    task?: string;
                }[];
                saw: components["schemas"]["Seen"][];
                /** @description The commits that wrote what it saw, or finished the tasks that it waited for. */
                causes: number[];
                depth: number;
            }[];
            /** @description The chain goes further back. */
            moreCauses: boolean;
        };
        /**
         * Format: binary
         * @description One JSON object a line: a header, audit entries, artifact bytes and a trailer.
         */
        ExportFile: string;
        ExportedMemory: {
            id: string;
            /**
             * @description `project`, `agent:NAME` or `user:ID`.
             * @example user:42
             */
            scope: string;
            key: string | null;
            text: string;
            data?: components["schemas"]["JsonValue"];
            tags: string[];
            /** @description Starts at 1, and rises by one with each change. */
            version: number;
            occurredAt: string | null;
            episode: string | null;
            /** @description The id of the memory that it corrects. */
            supersedes: string | null;
            /** @description The id of the memory that corrects it. */
            supersededBy: string | null;
            /** @description The field that it was promoted from. */
            source: {
                workflow: string;
                path: string;
                /** @description The `seq` of the commit that last changed it; 0 means absent. */
                version: number;
            } | null;
            createdBy: string;
            /** Format: date-time */
            createdAt: string;
            updatedBy: string;
            /** Format: date-time */
            updatedAt: string;
            expiresAt: string | null;
            embedding?: number[];
            /** @description If the server made the embedding. */
            embeddingModel?: string;
        };
        FailTaskReply: {
            id: string;
            title?: string;
            status: components["schemas"]["TaskStatus"];
            /**
             * @description The first thing in a blocked task's way.
             * @enum {string}
             */
            blockedOn?: "dependency" | "approval" | "condition" | "retry" | "question" | "effect" | "failedDependency" | "refusedApproval";
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            priority: number;
            /** @description Who may claim it now; after an escalation, `escalateTo`. */
            assignee: string[];
            dependsOn: string[];
            parent?: string;
            holder: string | null;
            /** @description Claims since it was created or reopened. */
            attempt: number;
            /** @description Those that count against `maxAttempts`: failures and expired leases. */
            failures: number;
            maxAttempts: number;
            errorCount: number;
            stale: boolean;
            escalated: boolean;
            /** Format: date-time */
            deadline?: string;
            /** Format: date-time */
            retryAt?: string;
            createdBy: string;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            updatedAt: string;
            /** Format: date-time */
            startedAt?: string;
            finishedBy?: string;
            /** Format: date-time */
            finishedAt?: string;
            input?: components["schemas"]["JsonValue"];
            /** @description Those that you may read. */
            inputs: string[];
            /** @description Those on paths that you may read. */
            when: components["schemas"]["ShownTaskCondition"][];
            approval?: string;
            outputSchema?: components["schemas"]["JsonValue"];
            /** @enum {string} */
            onDependencyFailure: "block" | "cancel" | "fail" | "proceed";
            retryDelaySeconds: number;
            escalateTo?: string[];
            /** @description What a claim locks. */
            resources?: string[];
            reviews?: string[];
            maxRounds?: number;
            /** @description How often it has sent work back. */
            rounds?: number;
            /** @description Why it is blocked: the first 20 reasons. */
            blockers: components["schemas"]["TaskBlocker"][];
            staleBecause: components["schemas"]["StaleCause"][];
            /** @description Of the latest lease. */
            fence?: number;
            /**
             * Format: date-time
             * @description Not given for a past `seq`.
             */
            leaseExpiresAt?: string;
            /** @description Null until it is completed. */
            result: components["schemas"]["JsonValue"];
            /** @description The latest 20, oldest first. */
            errors: components["schemas"]["TaskError"][];
            /** @description Given when it was last reopened or sent back. */
            feedback?: components["schemas"]["JsonValue"];
            /** @description The latest that a holder left when it released the task. */
            note?: string;
            /** @description The latest offer. */
            handoff?: components["schemas"]["Handoff"];
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        FailTaskRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            /** @description The claim's token. Needed unless it is the commit's lease. */
            token?: string;
            error: components["schemas"]["TaskFailure"];
            /** @description What the work has cost, by budget. It is recorded also past a limit. */
            cost?: {
                [key: string]: components["schemas"]["Amount"];
            };
        };
        Field: {
            path: string;
            /** @description Absent only if erased, or in a listing that leaves values out. */
            value?: components["schemas"]["JsonValue"];
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            updatedBy: string;
            /** Format: date-time */
            updatedAt: string;
            /** Format: date-time */
            expiresAt?: string;
            /** @description For a list. */
            itemCount?: number;
            /**
             * @description The list is past its rule's `compactAfter`.
             * @constant
             */
            needsCompaction?: true;
            /**
             * @description The list is left out for its size; read it from `…/items`.
             * @constant
             */
            tooLarge?: true;
            /** @constant */
            erased?: true;
        };
        FieldOperation: components["schemas"]["WriteOperation"] | components["schemas"]["SetOperation"] | components["schemas"]["PatchOperation"] | components["schemas"]["DeleteOperation"];
        FieldPage: {
            items: components["schemas"]["Field"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        FieldRule: {
            description?: string;
            /** @description Each is an agent's name, `role:NAME`, `*`, `{agent}` or `{task}`. */
            read?: string[];
            /** @description Each is an agent's name, `role:NAME`, `*`, `{agent}` or `{task}`. */
            write?: string[];
            /** @description Each is an agent's name, `role:NAME`, `*`, `{agent}` or `{task}`. */
            propose?: string[];
            /** @enum {string} */
            reducer?: "replace" | "append" | "union" | "merge" | "sum" | "min" | "max" | "once";
            /** @description For `union`: the member that identifies an item. */
            key?: string;
            /** @description JSON Schema 2020-12 for the resulting value. */
            schema?: components["schemas"]["JsonValue"];
            /** @description JSON Schema 2020-12 for each item of a list. */
            itemSchema?: components["schemas"]["JsonValue"];
            /** @enum {string} */
            onConflict?: "reject" | "overwrite" | "priority" | "queue";
            /** @description Ask for a version over the agent's own value too. */
            requireVersion?: boolean;
            ttlSeconds?: number;
            itemTtlSeconds?: number;
            redact?: {
                pointer: string;
                /** @description Each is an agent's name, `role:NAME`, `*`, `{agent}` or `{task}`. */
                except?: string[];
            }[];
            compactAfter?: number;
        };
        FieldWritten: {
            path: string;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            /** @description A commit's number in its workflow. */
            seq: number;
            /** @constant */
            dryRun?: true;
        };
        FinishEffectReply: {
            id: string;
            status: components["schemas"]["EffectStatus"];
            attempt: number;
            idempotent: boolean;
            /** @description Pass it to the outside service. */
            idempotencyKey: string;
            /**
             * @description A report contradicts this status. It waits to be resolved.
             * @constant
             */
            contested?: true;
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        FinishEffectRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            /**
             * @description `unknown` gives up on a running attempt at once, as its timeout would.
             * @enum {string}
             */
            status: "succeeded" | "failed" | "unknown";
            /** @description The one that its begin gave. */
            token: string;
            /** @description What the outside service gave. A later begin gets it. */
            result?: components["schemas"]["JsonValue"];
            error?: components["schemas"]["JsonValue"];
            /** @description What the work has cost, by budget. It is recorded also past a limit. */
            cost?: {
                [key: string]: components["schemas"]["Amount"];
            };
        };
        Fork: {
            id: string;
            /** @description A commit's number in its workflow. */
            seq: number;
            status: components["schemas"]["WorkflowStatus"];
            origin: components["schemas"]["Origin"];
        };
        ForkPage: {
            items: components["schemas"]["Fork"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        ForkWorkflowRequest: {
            id?: string;
            /** @description A checkpoint's name. */
            checkpoint?: string;
            /** @description A commit's `seq`, in place of `checkpoint`. */
            at?: number;
            /** @description The fork's spec. By default the origin's present one. */
            spec?: components["schemas"]["Spec"];
            /**
             * @description By default it takes the origin's effects as they are now, so that it repeats none.
             * @enum {string}
             */
            effects?: "copy" | "none";
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
        };
        Grant: {
            agent: string;
            /** @description A field pattern, as in the spec. */
            pattern: string;
            /** @enum {string} */
            access: "read" | "write";
            /** Format: date-time */
            expiresAt: string;
        };
        GrantAccessReply: {
            agent: string;
            /** @description A field pattern, as in the spec. */
            pattern: string;
            /** @enum {string} */
            access: "read" | "write";
            /** Format: date-time */
            expiresAt: string;
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        GrantAccessRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            agent: string;
            /** @description A field pattern, as in the spec. */
            pattern: string;
            /** @enum {string} */
            access: "read" | "write";
            ttlSeconds: number;
        };
        /** @description Lets an agent read or write the fields under a pattern for a time. For the workflow's creator. */
        GrantOperation: {
            /** @constant */
            op: "grant";
            agent: string;
            /** @description A field pattern, as in the spec. */
            pattern: string;
            /** @enum {string} */
            access: "read" | "write";
            ttlSeconds: number;
        };
        GrantPage: {
            items: components["schemas"]["Grant"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        /** @description Ends a grant before its time. For the workflow's creator. */
        GrantRevokeOperation: {
            /** @constant */
            op: "grant.revoke";
            agent: string;
            /** @description A field pattern, as in the spec. */
            pattern: string;
            /** @enum {string} */
            access: "read" | "write";
        };
        Handoff: {
            /** @enum {string} */
            status: "pending" | "accepted" | "declined" | "withdrawn";
            from: string;
            to: string[];
            /** Format: date-time */
            offeredAt: string;
            summary?: string;
            openQuestions?: string[];
            references?: string[];
            context?: components["schemas"]["JsonValue"];
            decidedBy?: string;
            /** @description The token's own agent, when it acted as `decidedBy`. */
            actedBy?: string;
            reason?: string;
        };
        HeartbeatTaskReply: {
            lease: components["schemas"]["RenewedLease"];
            /** @description The lease's length. */
            leaseSeconds: number;
            /** @description Something that the work rests on has changed. */
            stale: boolean;
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        HeartbeatTaskRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            /** @description The claim's token. Needed unless it is the commit's lease. */
            token?: string;
            /** @description The lease's present length by default. */
            leaseSeconds?: number;
        };
        HistoryEntry: {
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            agent: string;
            /** Format: date-time */
            at: string;
            reason: string | null;
            op: string;
            /** @description The resulting value; for a list, the items that were added. */
            value?: components["schemas"]["JsonValue"];
            /** @description What was fed to `merge`, `sum`, `min` or `max`. */
            added?: components["schemas"]["JsonValue"][];
            /** @constant */
            erased?: true;
        };
        HistoryPage: {
            items: components["schemas"]["HistoryEntry"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        Identity: {
            agent: string;
            project: string;
            workflow: string | null;
            admin: boolean;
            actAs: string[];
            user: string[];
            /** @enum {string} */
            projectMemory: "read" | "write";
            expiresAt: string | null;
            actedBy?: string;
            /** @description Null for the root token and for a JWT. */
            tokenId: string | null;
            /**
             * @description The identity provider vouched for this person.
             * @constant
             */
            signedIn?: true;
        };
        ImportedWorkflow: {
            id: string;
            /** @description A commit's number in its workflow. */
            seq: number;
            hash: string;
            /** @description The last commit that came from the file. */
            importedThrough: number;
        };
        Item: {
            /** @description Absent only if erased. */
            value?: components["schemas"]["JsonValue"];
            agent: string;
            /** @description A commit's number in its workflow. */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @description Marks the first item of a compacted list, and says which items it stands for. */
            summary?: {
                /** @description A commit's number in its workflow. */
                throughSeq: number;
                itemCount: number;
            };
            /**
             * @description This entry stands for all the items, which were erased.
             * @constant
             */
            erased?: true;
        };
        ItemPage: {
            items: components["schemas"]["Item"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        JsonPatchOperation: {
            /** @enum {string} */
            op: "add" | "replace" | "test";
            path: string;
            value: components["schemas"]["JsonValue"];
        } | {
            /** @enum {string} */
            op: "move" | "copy";
            from: string;
            path: string;
        } | {
            /** @constant */
            op: "remove";
            path: string;
        };
        /** @description Any JSON value. It comes back as it was written. */
        JsonValue: unknown;
        /** @description A list, or an object whose entries are found as `key` and as `key=value`. */
        Labels: string[] | {
            [key: string]: string;
        };
        Lease: {
            token: string;
            /** @description Rises with every lease on the task. Pass it to outside systems. */
            fence: number;
            /** Format: date-time */
            expiresAt: string;
        };
        Lineage: {
            name: string;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            /** @description In hex. */
            sha256: string;
            /** @description In bytes. */
            size: number;
            contentType: string;
            producer: string;
            /** Format: date-time */
            createdAt: string;
            task: string | null;
            /** @description The inputs that you may read. */
            from: string[];
            validation: {
                /** @enum {string} */
                status: "valid" | "invalid";
                agent: string;
                /** Format: date-time */
                at: string;
                note?: string;
            } | null;
            /** @description Whether something up its lineage has moved. */
            stale: boolean;
            /** @description What has moved, as far as you may read it. */
            staleBecause: string[];
            /** @description What it was made from, nearest first. */
            upstream: components["schemas"]["LineageNode"][];
            /** @description What was made from it, nearest first. */
            downstream: components["schemas"]["LineageNode"][];
            /** @description Whether the size limit cut a direction short. */
            truncated: boolean;
        };
        LineageNode: {
            /** @description As in `from`. */
            ref: string;
            /** @description 1 for a direct input or product. */
            depth: number;
            /** @description For a field. An artifact has its own members instead. */
            path?: string;
            name?: string;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            /** @description In hex. */
            sha256?: string;
            /** @description In bytes. */
            size?: number;
            contentType?: string;
            producer?: string;
            /** Format: date-time */
            createdAt?: string;
            task?: string | null;
            /** @description The inputs that you may read. */
            from?: string[];
            validation?: {
                /** @enum {string} */
                status: "valid" | "invalid";
                agent: string;
                /** Format: date-time */
                at: string;
                note?: string;
            } | null;
            /** @description Whether something up its lineage has moved. */
            stale?: boolean;
            /** @description What has moved, as far as you may read it. */
            staleBecause?: string[];
        };
        ListedTask: {
            id: string;
            title?: string;
            status: components["schemas"]["TaskStatus"];
            /**
             * @description The first thing in a blocked task's way.
             * @enum {string}
             */
            blockedOn?: "dependency" | "approval" | "condition" | "retry" | "question" | "effect" | "failedDependency" | "refusedApproval";
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            priority: number;
            /** @description Who may claim it now; after an escalation, `escalateTo`. */
            assignee: string[];
            dependsOn: string[];
            parent?: string;
            holder: string | null;
            /** @description Claims since it was created or reopened. */
            attempt: number;
            /** @description Those that count against `maxAttempts`: failures and expired leases. */
            failures: number;
            maxAttempts: number;
            errorCount: number;
            stale: boolean;
            escalated: boolean;
            /** Format: date-time */
            deadline?: string;
            /** Format: date-time */
            retryAt?: string;
            createdBy: string;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            updatedAt: string;
            /** Format: date-time */
            startedAt?: string;
            finishedBy?: string;
            /** Format: date-time */
            finishedAt?: string;
            input?: components["schemas"]["JsonValue"];
            /** @description Those that you may read. */
            inputs?: string[];
            /** @description Those on paths that you may read. */
            when?: components["schemas"]["ShownTaskCondition"][];
            approval?: string;
            outputSchema?: components["schemas"]["JsonValue"];
            /** @enum {string} */
            onDependencyFailure?: "block" | "cancel" | "fail" | "proceed";
            retryDelaySeconds?: number;
            escalateTo?: string[];
            /** @description What a claim locks. */
            resources?: string[];
            reviews?: string[];
            maxRounds?: number;
            /** @description How often it has sent work back. */
            rounds?: number;
            /** @description Why it is blocked: the first 20 reasons. */
            blockers?: components["schemas"]["TaskBlocker"][];
            staleBecause?: components["schemas"]["StaleCause"][];
            /** @description Of the latest lease. */
            fence?: number;
            /**
             * Format: date-time
             * @description Not given for a past `seq`.
             */
            leaseExpiresAt?: string;
            /** @description Null until it is completed. */
            result?: components["schemas"]["JsonValue"];
            /** @description The latest 20, oldest first. */
            errors?: components["schemas"]["TaskError"][];
            /** @description Given when it was last reopened or sent back. */
            feedback?: components["schemas"]["JsonValue"];
            /** @description The latest that a holder left when it released the task. */
            note?: string;
            /** @description The latest offer. */
            handoff?: components["schemas"]["Handoff"];
        };
        Lock: {
            resource: string;
            task: string;
            holder: string;
        };
        LockPage: {
            items: components["schemas"]["Lock"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        LockResourcesReply: {
            task: string;
            /** @description All that the task holds now. */
            locks: string[];
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        LockResourcesRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            /** @description The claim's token. Needed unless it is the commit's lease. */
            token?: string;
            /** @description Things outside, such as `src/api/**`, as field patterns. No two running tasks hold overlapping ones. */
            resources: string[];
        };
        McpJsonReply: unknown;
        /** @description A JSON-RPC message of the Model Context Protocol. */
        McpMessage: unknown;
        /** @description A JSON-RPC reply, as an event or as plain JSON, by the protocol's revision. */
        McpReply: string;
        Member: {
            roles?: string[];
            maxPriority?: number;
        };
        /**
         * Format: binary
         * @description One exported memory a line. Only `text` is required.
         */
        MemoriesFile: string;
        MemoriesForgotten: {
            /** @description How many memories. */
            forgotten: number;
        };
        MemoriesImported: {
            imported: number;
            /** @description They had expired, or were in the scope already. */
            skipped: number;
        };
        MemoriesWritten: {
            items: components["schemas"]["MemoryWritten"][];
        };
        Memory: {
            id: string;
            /**
             * @description `project`, `agent:NAME` or `user:ID`.
             * @example user:42
             */
            scope: string;
            key: string | null;
            text: string;
            data?: components["schemas"]["JsonValue"];
            tags: string[];
            /** @description Starts at 1, and rises by one with each change. */
            version: number;
            occurredAt: string | null;
            episode: string | null;
            /** @description The id of the memory that it corrects. */
            supersedes: string | null;
            /** @description The id of the memory that corrects it. */
            supersededBy: string | null;
            /** @description The field that it was promoted from. */
            source: {
                workflow: string;
                path: string;
                /** @description The `seq` of the commit that last changed it; 0 means absent. */
                version: number;
            } | null;
            createdBy: string;
            /** Format: date-time */
            createdAt: string;
            updatedBy: string;
            /** Format: date-time */
            updatedAt: string;
            expiresAt: string | null;
        };
        MemoryHit: {
            id: string;
            /**
             * @description `project`, `agent:NAME` or `user:ID`.
             * @example user:42
             */
            scope: string;
            key: string | null;
            text: string;
            data?: components["schemas"]["JsonValue"];
            tags: string[];
            /** @description Starts at 1, and rises by one with each change. */
            version: number;
            occurredAt: string | null;
            episode: string | null;
            /** @description The id of the memory that it corrects. */
            supersedes: string | null;
            /** @description The id of the memory that corrects it. */
            supersededBy: string | null;
            /** @description The field that it was promoted from. */
            source: {
                workflow: string;
                path: string;
                /** @description The `seq` of the commit that last changed it; 0 means absent. */
                version: number;
            } | null;
            createdBy: string;
            /** Format: date-time */
            createdAt: string;
            updatedBy: string;
            /** Format: date-time */
            updatedAt: string;
            expiresAt: string | null;
            /** @description Higher is better. Compare only within one reply. */
            score: number;
            /** @description The cosine of its embedding and the search's. Absent if words alone found it. */
            similarity?: number;
        };
        MemoryHitPage: {
            items: components["schemas"]["MemoryHit"][];
            /** @description Always null. */
            next: string | null;
            /**
             * @description `hybrid` if the query had an embedding, yours or the server's, and there is no `fallback`.
             * @enum {string}
             */
            rankedBy: "words" | "hybrid";
            /** @description Why it went by words alone, though the server has an embeddings endpoint. */
            fallback?: string;
        };
        MemoryPage: {
            items: components["schemas"]["Memory"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        MemoryWritten: {
            id: string;
            version: number;
            /** @description With `dedupe`: false if it was there already. */
            created?: boolean;
        };
        Message: {
            id: string;
            /** @description The agent that produced it. */
            from: string;
            to: string[];
            type: string;
            body: components["schemas"]["JsonValue"];
            task: string | null;
            correlationId: string | null;
            /** @description A commit's number in its workflow. */
            seq: number;
            /** Format: date-time */
            at: string;
        };
        /** @description Takes a message out of your own inbox. Doing it again changes nothing. */
        MessageAckOperation: {
            /** @constant */
            op: "message.ack";
            /** @description The message's id. */
            message: string;
        };
        MessagePage: {
            items: components["schemas"]["Message"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        /** @description Puts a message in the inbox of every agent that a selector names, until that agent acknowledges it. */
        MessageSendOperation: {
            /** @constant */
            op: "message.send";
            /** @description Each is an agent's name, `role:NAME`, or `*` for any member. */
            to: string[];
            /** @description A word of your own, such as `question`. */
            type: string;
            body: components["schemas"]["JsonValue"];
            /** @description The task that it is about. A lease implies its task. */
            task?: string;
            correlationId?: string;
        };
        Metrics: string;
        MigrateWorkflowReply: {
            template: string;
            /** @description The version that it was on. */
            from: number;
            templateVersion: number;
            /** @description How many fields were patched, moved or deleted. */
            changed: number;
            /** @description Running tasks that were given an input which has changed. */
            staleTasks: string[];
            /** @description Approvals that cite a changed field. */
            staleApprovals: string[];
            /** @description Pending proposals to which the steps could not be applied. */
            expiredProposals: string[];
            /** @description What was edited in the workflow's own spec, and stays so. */
            keptEdits: string[];
            /** @description What was edited there, and gives way to a change in the template. */
            replacedEdits: string[];
            /** @description In a dry run: the steps that can match no field of this workflow. */
            warnings?: string[];
            /** @description Old values that more agents could read afterwards. */
            widens?: components["schemas"]["Widening"][];
            /**
             * @description The search stopped at its limit.
             * @constant
             */
            mayWidenMore?: true;
            /** @description They see the workflow's tasks, questions and log from the start. */
            newMembers?: string[];
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        MigrateWorkflowRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            /** @description The latest by default. */
            templateVersion?: number;
        };
        MigrateWorkflowsRequest: {
            /** @description The latest by default. */
            templateVersion?: number;
            /** @description Only workflows that have all of these. */
            labels?: components["schemas"]["Labels"];
            /** @description Checks every workflow and changes none. */
            dryRun?: boolean;
        };
        MigrationJob: {
            job: string;
            /** @enum {string} */
            status: "running" | "done";
            template: string;
            templateVersion: number;
            dryRun: boolean;
            /** @description So far. In a dry run, how many would be. */
            migrated: number;
            refusedCount: number;
            /** @description These stay on their version. */
            refused: components["schemas"]["RefusedMigration"][];
            /** @description The migrated workflows for which any of these lists is not empty. */
            affected: components["schemas"]["AffectedWorkflow"][];
            /** @description Pass it as `after` for the rest of `refused` and `affected`. */
            next: string | null;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            finishedAt?: string;
        };
        /** @description Has one of `patch`, `moveTo` and `delete`. */
        MigrationStep: {
            /** @description The fields that the step applies to. */
            pattern: string;
            /** @description A JSON Patch for each value, or for each item of a list. */
            patch?: components["schemas"]["JsonPatchOperation"][];
            /** @description The new path. Its wildcards are filled from those of `pattern`. */
            moveTo?: string;
            /** @constant */
            delete?: true;
        };
        MovedCopy: {
            path: string;
            /** @description They left it in this commit. What it has held since is another field's. */
            beforeSeq?: number;
        };
        NewToken: {
            id: string;
            agent: string;
            project: string;
            workflow: string | null;
            admin: boolean;
            actAs: string[];
            user: string[];
            /** @enum {string} */
            projectMemory: "read" | "write";
            expiresAt: string | null;
            createdBy: string;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            revokedAt?: string;
            token: string;
        };
        OfferHandoffReply: {
            id: string;
            title?: string;
            status: components["schemas"]["TaskStatus"];
            /**
             * @description The first thing in a blocked task's way.
             * @enum {string}
             */
            blockedOn?: "dependency" | "approval" | "condition" | "retry" | "question" | "effect" | "failedDependency" | "refusedApproval";
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            priority: number;
            /** @description Who may claim it now; after an escalation, `escalateTo`. */
            assignee: string[];
            dependsOn: string[];
            parent?: string;
            holder: string | null;
            /** @description Claims since it was created or reopened. */
            attempt: number;
            /** @description Those that count against `maxAttempts`: failures and expired leases. */
            failures: number;
            maxAttempts: number;
            errorCount: number;
            stale: boolean;
            escalated: boolean;
            /** Format: date-time */
            deadline?: string;
            /** Format: date-time */
            retryAt?: string;
            createdBy: string;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            updatedAt: string;
            /** Format: date-time */
            startedAt?: string;
            finishedBy?: string;
            /** Format: date-time */
            finishedAt?: string;
            input?: components["schemas"]["JsonValue"];
            /** @description Those that you may read. */
            inputs: string[];
            /** @description Those on paths that you may read. */
            when: components["schemas"]["ShownTaskCondition"][];
            approval?: string;
            outputSchema?: components["schemas"]["JsonValue"];
            /** @enum {string} */
            onDependencyFailure: "block" | "cancel" | "fail" | "proceed";
            retryDelaySeconds: number;
            escalateTo?: string[];
            /** @description What a claim locks. */
            resources?: string[];
            reviews?: string[];
            maxRounds?: number;
            /** @description How often it has sent work back. */
            rounds?: number;
            /** @description Why it is blocked: the first 20 reasons. */
            blockers: components["schemas"]["TaskBlocker"][];
            staleBecause: components["schemas"]["StaleCause"][];
            /** @description Of the latest lease. */
            fence?: number;
            /**
             * Format: date-time
             * @description Not given for a past `seq`.
             */
            leaseExpiresAt?: string;
            /** @description Null until it is completed. */
            result: components["schemas"]["JsonValue"];
            /** @description The latest 20, oldest first. */
            errors: components["schemas"]["TaskError"][];
            /** @description Given when it was last reopened or sent back. */
            feedback?: components["schemas"]["JsonValue"];
            /** @description The latest that a holder left when it released the task. */
            note?: string;
            /** @description The latest offer. */
            handoff?: components["schemas"]["Handoff"];
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        OfferHandoffRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            /** @description The claim's token. Needed unless it is the commit's lease. */
            token?: string;
            /** @description Each is an agent's name, `role:NAME`, or `*` for any member. */
            to: string[];
            summary: string;
            openQuestions?: string[];
            /** @description Field paths, `artifact:NAME`, or anything else worth reading. */
            references?: string[];
            context?: components["schemas"]["JsonValue"];
        };
        Ok: {
            /** @constant */
            ok: true;
        };
        Operation: components["schemas"]["SpecUpdateOperation"] | components["schemas"]["WorkflowStatusOperation"] | components["schemas"]["WriteOperation"] | components["schemas"]["SetOperation"] | components["schemas"]["PatchOperation"] | components["schemas"]["DeleteOperation"] | components["schemas"]["ArtifactPutOperation"] | components["schemas"]["ArtifactValidateOperation"] | components["schemas"]["BudgetSpendOperation"] | components["schemas"]["BudgetReserveOperation"] | components["schemas"]["BudgetSettleOperation"] | components["schemas"]["ApprovalRequestOperation"] | components["schemas"]["ApprovalDecideOperation"] | components["schemas"]["QuestionAskOperation"] | components["schemas"]["QuestionAnswerOperation"] | components["schemas"]["QuestionWithdrawOperation"] | components["schemas"]["EffectBeginOperation"] | components["schemas"]["EffectFinishOperation"] | components["schemas"]["EffectResolveOperation"] | components["schemas"]["MessageSendOperation"] | components["schemas"]["MessageAckOperation"] | components["schemas"]["ProposalCreateOperation"] | components["schemas"]["ProposalValidateOperation"] | components["schemas"]["ProposalAcceptOperation"] | components["schemas"]["ProposalRejectOperation"] | components["schemas"]["ProposalWithdrawOperation"] | components["schemas"]["GrantOperation"] | components["schemas"]["GrantRevokeOperation"] | components["schemas"]["CheckpointCreateOperation"] | components["schemas"]["RestoreOperation"] | components["schemas"]["CompactOperation"] | components["schemas"]["EraseOperation"] | components["schemas"]["WorkflowMigrateOperation"] | components["schemas"]["TaskCreateOperation"] | components["schemas"]["TaskEditOperation"] | components["schemas"]["TaskCancelOperation"] | components["schemas"]["TaskReopenOperation"] | components["schemas"]["TaskClaimOperation"] | components["schemas"]["TaskClaimNextOperation"] | components["schemas"]["TaskHeartbeatOperation"] | components["schemas"]["TaskCompleteOperation"] | components["schemas"]["TaskFailOperation"] | components["schemas"]["TaskReleaseOperation"] | components["schemas"]["TaskLockOperation"] | components["schemas"]["TaskSendBackOperation"] | components["schemas"]["TaskHandoffOperation"] | components["schemas"]["TaskHandoffAcceptOperation"] | components["schemas"]["TaskHandoffDeclineOperation"];
        /** @description The workflow and the commit that a fork was made from. */
        Origin: {
            workflow: string;
            /** @description A commit's number in its workflow. */
            seq: number;
            hash: string;
            checkpoint?: string;
        };
        Patch: unknown;
        /** @description Applies a JSON Patch (an array) or a merge patch (anything else) to the field's value. */
        PatchOperation: {
            /** @constant */
            op: "patch";
            /**
             * @description A slash-separated field path.
             * @example shared/plan
             */
            path: string;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            ifVersion?: number;
            patch: components["schemas"]["JsonValue"];
            /**
             * @description Overrides the choice by the patch's shape.
             * @enum {string}
             */
            format?: "json-patch" | "merge-patch";
        };
        PinnedInput: {
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            /** @description Absent for an artifact, and for a field that has no value. */
            value?: components["schemas"]["JsonValue"];
            /**
             * @description The value did not fit in this reply; read the field.
             * @constant
             */
            tooLarge?: true;
        };
        /** @description An RFC 9457 problem. */
        Problem: {
            type: string;
            title: string;
            status: number;
            /**
             * @description Stable; branch on this.
             * @enum {string}
             */
            code: "invalid_request" | "unauthenticated" | "forbidden" | "not_found" | "version_conflict" | "stale_read" | "already_exists" | "immutable" | "invalid_transition" | "lease_lost" | "stale_inputs" | "budget_exceeded" | "approval_required" | "approval_used" | "effect_running" | "effect_unknown" | "locked" | "workflow_paused" | "workflow_closed" | "queued" | "too_large" | "unknown_field" | "schema_violation" | "reducer_mismatch" | "invalid_spec" | "dependency_cycle" | "effect_mismatch" | "idempotency_mismatch" | "version_required" | "lease_required" | "rate_limited" | "internal" | "unavailable";
            /** @description The cause and the fix. */
            detail: string;
            requestId: string;
            /** @description The refused operation of a commit. */
            opIndex?: number;
            path?: string;
            /** @description The fields that would not fit a migration. */
            paths?: string[];
            /** @description On a conflict. `value` is there only if the agent may read it. */
            current?: {
                /** @description The `seq` of the commit that last changed it; 0 means absent. */
                version: number;
                updatedBy?: string;
                value?: components["schemas"]["JsonValue"];
            };
            /** @description With `queued`: where the write was kept. */
            proposal?: {
                id: string;
            };
            /** @description With `unavailable`: the write may have been applied. */
            outcomeUnknown?: boolean;
        } & {
            [key: string]: unknown;
        };
        /** @description Tasks by status, and how many of them are stale. */
        Progress: {
            total: number;
            blocked: number;
            ready: number;
            running: number;
            completed: number;
            failed: number;
            cancelled: number;
            stale: number;
        };
        ProjectTask: {
            id: string;
            title?: string;
            status: components["schemas"]["TaskStatus"];
            /**
             * @description The first thing in a blocked task's way.
             * @enum {string}
             */
            blockedOn?: "dependency" | "approval" | "condition" | "retry" | "question" | "effect" | "failedDependency" | "refusedApproval";
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            priority: number;
            /** @description Who may claim it now; after an escalation, `escalateTo`. */
            assignee: string[];
            dependsOn: string[];
            parent?: string;
            holder: string | null;
            /** @description Claims since it was created or reopened. */
            attempt: number;
            /** @description Those that count against `maxAttempts`: failures and expired leases. */
            failures: number;
            maxAttempts: number;
            errorCount: number;
            stale: boolean;
            escalated: boolean;
            /** Format: date-time */
            deadline?: string;
            /** Format: date-time */
            retryAt?: string;
            createdBy: string;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            updatedAt: string;
            /** Format: date-time */
            startedAt?: string;
            finishedBy?: string;
            /** Format: date-time */
            finishedAt?: string;
            input?: components["schemas"]["JsonValue"];
            /** @description Those that you may read. */
            inputs?: string[];
            /** @description Those on paths that you may read. */
            when?: components["schemas"]["ShownTaskCondition"][];
            approval?: string;
            outputSchema?: components["schemas"]["JsonValue"];
            /** @enum {string} */
            onDependencyFailure?: "block" | "cancel" | "fail" | "proceed";
            retryDelaySeconds?: number;
            escalateTo?: string[];
            /** @description What a claim locks. */
            resources?: string[];
            reviews?: string[];
            maxRounds?: number;
            /** @description How often it has sent work back. */
            rounds?: number;
            /** @description Why it is blocked: the first 20 reasons. */
            blockers?: components["schemas"]["TaskBlocker"][];
            staleBecause?: components["schemas"]["StaleCause"][];
            /** @description Of the latest lease. */
            fence?: number;
            /**
             * Format: date-time
             * @description Not given for a past `seq`.
             */
            leaseExpiresAt?: string;
            /** @description Null until it is completed. */
            result?: components["schemas"]["JsonValue"];
            /** @description The latest 20, oldest first. */
            errors?: components["schemas"]["TaskError"][];
            /** @description Given when it was last reopened or sent back. */
            feedback?: components["schemas"]["JsonValue"];
            /** @description The latest that a holder left when it released the task. */
            note?: string;
            /** @description The latest offer. */
            handoff?: components["schemas"]["Handoff"];
            workflow: string;
        };
        ProjectTaskPage: {
            items: components["schemas"]["ProjectTask"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        PromoteRequest: {
            /**
             * @description A slash-separated field path.
             * @example shared/plan
             */
            path: string;
            /**
             * @description `project`, `agent:NAME` or `user:ID`.
             * @example user:42
             */
            scope: string;
            /** @description Stands in for the field's value. */
            text?: string;
            /** @description Unique in its scope. Writing to a key that is taken replaces that memory. */
            key?: string;
            /** @description Kept with the memory, and not searched. */
            data?: components["schemas"]["JsonValue"];
            tags?: string[];
            /** @description When it happened, if not now. */
            occurredAt?: string;
            /** @description The conversation or run that it came from. A hit lends weight to its neighbours there. */
            episode?: string;
            /** @description From a model of your choice; one size for a whole scope. Needs pgvector. */
            embedding?: number[];
            ttlSeconds?: number;
            /** @description The version that the memory must have; 0 means absent. */
            ifVersion?: number;
            /** @description The memory of this scope that it corrects. That one is kept, and hidden. */
            supersedes?: string;
            /** @description If a memory of the scope says the same, gives that one and stores nothing. */
            dedupe?: boolean;
        };
        Proposal: {
            id: string;
            status: components["schemas"]["ProposalStatus"];
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            agent: string;
            /** @description The token's own agent, when it acted as `agent`. */
            actedBy?: string;
            /** @description A commit's number in its workflow. */
            seq: number;
            /** Format: date-time */
            at: string;
            reason: string | null;
            priority: number;
            /** Format: date-time */
            expiresAt?: string;
            /** @description One on a path that you may not read has `hidden` in place of its value. One on a path whose values can be masked for you has `redacted`. */
            ops: ({
                op: string;
                path?: string;
                value?: components["schemas"]["JsonValue"];
            } & {
                [key: string]: unknown;
            })[];
            /** @description What each of its fields holds now. */
            current: {
                [key: string]: {
                    /** @description The `seq` of the commit that last changed it; 0 means absent. */
                    version: number;
                    updatedBy?: string;
                    /** @description Left out if you may not read it, or for its size. */
                    value?: components["schemas"]["JsonValue"];
                    /** @description For a field that accumulates what is written. */
                    reducer?: string;
                };
            };
            /** @description The versions that the author built on. */
            base: {
                [key: string]: number;
            };
            /** @description While pending: the present version of each of those that has changed. Accept with it as `ifVersions`. */
            moved?: {
                [key: string]: number;
            };
            canDecide: boolean;
            /** @description For a write that lost a conflict: why, and the version that won. */
            lost?: {
                /** @enum {string} */
                cause: "stale" | "lower_priority" | "tie" | "displaced";
                detail: string;
                path: string;
                /** @description The `seq` of the commit that last changed it; 0 means absent. */
                version: number;
                updatedBy?: string;
                priority?: number;
            };
            validation?: {
                agent: string;
                /** @description The token's own agent, when it acted as `agent`. */
                actedBy?: string;
                /** @description A commit's number in its workflow. */
                seq: number;
                /** Format: date-time */
                at: string;
                reason: string | null;
                valid: boolean;
                code?: string;
            };
            decision?: {
                agent: string;
                /** @description The token's own agent, when it acted as `agent`. */
                actedBy?: string;
                /** @description A commit's number in its workflow. */
                seq: number;
                /** Format: date-time */
                at: string;
                reason: string | null;
                /** @constant */
                merged?: true;
            };
        };
        /** @description Runs the proposal's operations, or merged ones in their place, with the accepter's rights. */
        ProposalAcceptOperation: {
            /** @constant */
            op: "proposal.accept";
            /** @description The proposal's id. */
            proposal: string;
            reason?: string;
            /** @description Applied instead of the proposal's own. */
            ops?: components["schemas"]["ProposedOperation"][];
            /** @description The present version of each path that has moved since. */
            ifVersions?: {
                [key: string]: number;
            };
        };
        /** @description Suggests field operations, or asks for a grant. Nothing applies until it is accepted. */
        ProposalCreateOperation: {
            /** @constant */
            op: "proposal.create";
            ops: components["schemas"]["ProposedOperation"][];
            /** @description The versions that the proposal relies on. */
            reads?: {
                [key: string]: number;
            };
            reason?: string;
            priority?: number;
            /** @description It expires if still pending after this long. */
            ttlSeconds?: number;
        };
        ProposalPage: {
            items: components["schemas"]["Proposal"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        /** @description Turns the proposal down. Its values stay listed. */
        ProposalRejectOperation: {
            /** @constant */
            op: "proposal.reject";
            /** @description The proposal's id. */
            proposal: string;
            reason?: string;
        };
        /** @enum {string} */
        ProposalStatus: "pending" | "accepted" | "rejected" | "withdrawn" | "expired";
        /** @description Checks that the proposal would apply to the present values, and records the verdict. It stays pending. */
        ProposalValidateOperation: {
            /** @constant */
            op: "proposal.validate";
            /** @description The proposal's id. */
            proposal: string;
            reason?: string;
            /** @description Your own verdict. False marks it invalid even if it would apply. */
            valid?: boolean;
        };
        /** @description Takes the proposal back. For its author. */
        ProposalWithdrawOperation: {
            /** @constant */
            op: "proposal.withdraw";
            /** @description The proposal's id. */
            proposal: string;
            reason?: string;
        };
        ProposedOperation: components["schemas"]["WriteOperation"] | components["schemas"]["SetOperation"] | components["schemas"]["PatchOperation"] | components["schemas"]["DeleteOperation"] | components["schemas"]["GrantOperation"];
        Purge: {
            id: string;
            /** @description A commit's number in its workflow. */
            seq: number;
            hash: string;
            agent: string;
            /** Format: date-time */
            at: string;
        };
        PurgePage: {
            items: components["schemas"]["Purge"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        PurgeRemainder: {
            /** @enum {string} */
            kind: "workflow" | "memory" | "scope";
            id: string;
            /** @enum {string} */
            reason: "fork" | "promoted" | "origin" | "lent" | "failed";
            detail: string;
        };
        /** @description Only `purged`, unless the request names `cascade` or `dryRun`. */
        Purged: {
            /** @description How many workflows went. */
            purged: number;
            /** @description How many promoted memories went. */
            forgotten?: number;
            workflows?: components["schemas"]["PurgedWorkflow"][];
            memories?: components["schemas"]["PurgedMemory"][];
            /** @description What may still hold the workflows' data. */
            remaining?: components["schemas"]["PurgeRemainder"][];
            /** @description A list was cut at 1000 items. The counts are whole. */
            truncated?: boolean;
            /**
             * @description Nothing has gone: this is what would.
             * @constant
             */
            dryRun?: true;
        };
        PurgedMemory: {
            id: string;
            scope: string;
        };
        PurgedWorkflow: {
            id: string;
            forkOf?: string;
        };
        PutQuotaRequest: {
            limit: components["schemas"]["Amount"];
            windowSeconds: number;
        };
        PutSpecRequest: {
            id?: string;
            goal?: string;
            labels?: components["schemas"]["Labels"];
            /** @description The members; a key may end in `*`. Omitted, every agent of the project is one. */
            agents?: {
                [key: string]: components["schemas"]["Member"];
            };
            /** @description Rules by path pattern. */
            fields?: {
                [key: string]: components["schemas"]["FieldRule"];
            };
            /** @description False leaves out the default field rules. */
            defaultFields?: boolean;
            /** @description Rules by artifact name pattern. */
            artifacts?: {
                [key: string]: components["schemas"]["ArtifactRule"];
            };
            /** @description Rules by an effect's id. A key may end in `*`. */
            effects?: {
                [key: string]: components["schemas"]["EffectRule"];
            };
            /** @description Each is an agent's name, `role:NAME`, or `*` for any member. */
            taskManagers?: string[];
            /** @description Spending limits by name, such as `tokens` or `usd`. */
            budgets?: {
                [key: string]: components["schemas"]["BudgetRule"];
            };
            /** @description Open to the members while the workflow runs. The token that writes the spec must hold each. */
            memoryScopes?: string[];
            maxSteps?: number;
            stallAfterSteps?: number;
            /** Format: date-time */
            deadline?: string;
            /**
             * @description What happens once no unfinished task can ever run. `pause` by default.
             * @enum {string}
             */
            onDeadEnd?: "pause" | "fail";
            autoComplete?: boolean;
            retentionSeconds?: number;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version?: number;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            ifVersion?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
        };
        PutTemplateRequest: {
            spec: components["schemas"]["TemplateSpec"];
            /** @description The steps that lead from the version before, in order. */
            migration?: components["schemas"]["MigrationStep"][];
            name?: string;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version?: number;
            /** Format: date-time */
            createdAt?: string;
            createdBy?: string;
        };
        Question: {
            id: string;
            status: components["schemas"]["QuestionStatus"];
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            title?: string;
            description?: string;
            choices?: components["schemas"]["JsonValue"][];
            schema?: components["schemas"]["JsonValue"];
            default?: components["schemas"]["JsonValue"];
            /** @description The answer, or the `default` once it has expired. */
            value?: components["schemas"]["JsonValue"];
            /** @constant */
            erased?: true;
            askedBy: string;
            to: string[];
            task?: string;
            answeredBy?: string;
            /** @description The token's own agent, when it answered as `answeredBy`. */
            actedBy?: string;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            expiresAt?: string;
            /** Format: date-time */
            answeredAt?: string;
        };
        /** @description Answers a question. The first answer stands. */
        QuestionAnswerOperation: {
            /** @constant */
            op: "question.answer";
            /** @description The question's id. */
            question: string;
            value: components["schemas"]["JsonValue"];
            /**
             * Format: date-time
             * @description The `createdAt` that you read. With any other, nothing is done.
             */
            ifCreatedAt?: string;
        };
        /** @description Asks a person, or an agent. Asking the same again changes nothing, and gives its present state. */
        QuestionAskOperation: {
            /** @constant */
            op: "question.ask";
            id: string;
            /** @description Each is an agent's name, `role:NAME`, or `*` for any member. */
            to: string[];
            /** @description Every member can read the question and its answer. */
            title: string;
            description?: string;
            choices?: components["schemas"]["JsonValue"][];
            /** @description JSON Schema 2020-12 for the answer, in place of `choices`. */
            schema?: components["schemas"]["JsonValue"];
            /** @description It expires if still pending after this long. */
            ttlSeconds?: number;
            /** @description Its value once it has expired. */
            default?: components["schemas"]["JsonValue"];
        };
        QuestionPage: {
            items: components["schemas"]["Question"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        /** @enum {string} */
        QuestionStatus: "pending" | "answered" | "expired" | "withdrawn";
        /** @description Takes a question back. For its asker, the holder of its task, or a coordinator. */
        QuestionWithdrawOperation: {
            /** @constant */
            op: "question.withdraw";
            /** @description The question's id. */
            question: string;
        };
        Quota: {
            name: string;
            limit: components["schemas"]["Amount"];
            windowSeconds: number;
            used: components["schemas"]["Amount"];
            remaining: components["schemas"]["Amount"];
            blockedUntil: string | null;
        };
        QuotaPage: {
            items: components["schemas"]["Quota"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        Receipt: {
            id: string;
            agent: string;
            task: string | null;
            /** @description A commit's number in its workflow. */
            seq: number;
            /** Format: date-time */
            at: string;
            encoding: string;
            /** @description Only for the agent itself and admins: it tells the size of what is hidden. */
            tokens?: number;
            items: components["schemas"]["ShownItem"][];
            others: components["schemas"]["ShownOther"][];
        };
        Refusal: {
            agent: string;
            actedBy?: string;
            /** Format: date-time */
            at: string;
            /** @description The workflow's `seq` at the time. A refusal takes none of its own. */
            seq: number;
            code: string;
            detail: string;
            path: string | null;
            requestId: string;
        };
        RefusalPage: {
            items: components["schemas"]["Refusal"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        RefusedMigration: {
            workflow: string;
            code: string;
            detail: string;
            paths?: string[];
        };
        RejectProposalReply: {
            id: string;
            status: components["schemas"]["ProposalStatus"];
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        RejectProposalRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
        };
        ReleaseTaskReply: {
            id: string;
            title?: string;
            status: components["schemas"]["TaskStatus"];
            /**
             * @description The first thing in a blocked task's way.
             * @enum {string}
             */
            blockedOn?: "dependency" | "approval" | "condition" | "retry" | "question" | "effect" | "failedDependency" | "refusedApproval";
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            priority: number;
            /** @description Who may claim it now; after an escalation, `escalateTo`. */
            assignee: string[];
            dependsOn: string[];
            parent?: string;
            holder: string | null;
            /** @description Claims since it was created or reopened. */
            attempt: number;
            /** @description Those that count against `maxAttempts`: failures and expired leases. */
            failures: number;
            maxAttempts: number;
            errorCount: number;
            stale: boolean;
            escalated: boolean;
            /** Format: date-time */
            deadline?: string;
            /** Format: date-time */
            retryAt?: string;
            createdBy: string;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            updatedAt: string;
            /** Format: date-time */
            startedAt?: string;
            finishedBy?: string;
            /** Format: date-time */
            finishedAt?: string;
            input?: components["schemas"]["JsonValue"];
            /** @description Those that you may read. */
            inputs: string[];
            /** @description Those on paths that you may read. */
            when: components["schemas"]["ShownTaskCondition"][];
            approval?: string;
            outputSchema?: components["schemas"]["JsonValue"];
            /** @enum {string} */
            onDependencyFailure: "block" | "cancel" | "fail" | "proceed";
            retryDelaySeconds: number;
            escalateTo?: string[];
            /** @description What a claim locks. */
            resources?: string[];
            reviews?: string[];
            maxRounds?: number;
            /** @description How often it has sent work back. */
            rounds?: number;
            /** @description Why it is blocked: the first 20 reasons. */
            blockers: components["schemas"]["TaskBlocker"][];
            staleBecause: components["schemas"]["StaleCause"][];
            /** @description Of the latest lease. */
            fence?: number;
            /**
             * Format: date-time
             * @description Not given for a past `seq`.
             */
            leaseExpiresAt?: string;
            /** @description Null until it is completed. */
            result: components["schemas"]["JsonValue"];
            /** @description The latest 20, oldest first. */
            errors: components["schemas"]["TaskError"][];
            /** @description Given when it was last reopened or sent back. */
            feedback?: components["schemas"]["JsonValue"];
            /** @description The latest that a holder left when it released the task. */
            note?: string;
            /** @description The latest offer. */
            handoff?: components["schemas"]["Handoff"];
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        ReleaseTaskRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            /** @description The claim's token. Needed unless it is the commit's lease. */
            token?: string;
            /** @description It is blocked until these subtasks are completed, and these questions, approvals and effects are settled either way. */
            waitFor?: components["schemas"]["Awaited"][];
            /** @description Shown to its next holder. Every member may read it. */
            note?: string;
            /** @description What the work has cost, by budget. It is recorded also past a limit. */
            cost?: {
                [key: string]: components["schemas"]["Amount"];
            };
        };
        RenewedLease: {
            /** @description Rises with every lease on the task. Pass it to outside systems. */
            fence: number;
            /** Format: date-time */
            expiresAt: string;
        };
        ReopenTaskReply: {
            id: string;
            title?: string;
            status: components["schemas"]["TaskStatus"];
            /**
             * @description The first thing in a blocked task's way.
             * @enum {string}
             */
            blockedOn?: "dependency" | "approval" | "condition" | "retry" | "question" | "effect" | "failedDependency" | "refusedApproval";
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            priority: number;
            /** @description Who may claim it now; after an escalation, `escalateTo`. */
            assignee: string[];
            dependsOn: string[];
            parent?: string;
            holder: string | null;
            /** @description Claims since it was created or reopened. */
            attempt: number;
            /** @description Those that count against `maxAttempts`: failures and expired leases. */
            failures: number;
            maxAttempts: number;
            errorCount: number;
            stale: boolean;
            escalated: boolean;
            /** Format: date-time */
            deadline?: string;
            /** Format: date-time */
            retryAt?: string;
            createdBy: string;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            updatedAt: string;
            /** Format: date-time */
            startedAt?: string;
            finishedBy?: string;
            /** Format: date-time */
            finishedAt?: string;
            input?: components["schemas"]["JsonValue"];
            /** @description Those that you may read. */
            inputs: string[];
            /** @description Those on paths that you may read. */
            when: components["schemas"]["ShownTaskCondition"][];
            approval?: string;
            outputSchema?: components["schemas"]["JsonValue"];
            /** @enum {string} */
            onDependencyFailure: "block" | "cancel" | "fail" | "proceed";
            retryDelaySeconds: number;
            escalateTo?: string[];
            /** @description What a claim locks. */
            resources?: string[];
            reviews?: string[];
            maxRounds?: number;
            /** @description How often it has sent work back. */
            rounds?: number;
            /** @description Why it is blocked: the first 20 reasons. */
            blockers: components["schemas"]["TaskBlocker"][];
            staleBecause: components["schemas"]["StaleCause"][];
            /** @description Of the latest lease. */
            fence?: number;
            /**
             * Format: date-time
             * @description Not given for a past `seq`.
             */
            leaseExpiresAt?: string;
            /** @description Null until it is completed. */
            result: components["schemas"]["JsonValue"];
            /** @description The latest 20, oldest first. */
            errors: components["schemas"]["TaskError"][];
            /** @description Given when it was last reopened or sent back. */
            feedback?: components["schemas"]["JsonValue"];
            /** @description The latest that a holder left when it released the task. */
            note?: string;
            /** @description The latest offer. */
            handoff?: components["schemas"]["Handoff"];
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        ReopenTaskRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            ifVersion?: number;
            /** @description Shown to its next holder. */
            feedback?: components["schemas"]["JsonValue"];
        };
        RequestApprovalReply: {
            id: string;
            status: components["schemas"]["ApprovalStatus"];
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            title?: string;
            description?: string;
            requester: string;
            approvers: string[];
            quorum: number;
            reads: {
                [key: string]: number;
            };
            ops: ({
                op: string;
                path: string;
            } & {
                [key: string]: unknown;
            })[];
            /** @description The one effect that it opens. */
            effect?: {
                id: string;
                request?: components["schemas"]["JsonValue"];
                /** @constant */
                erased?: true;
            };
            /** @description The effect that has used it up. */
            usedBy?: string;
            /** @description True if `reads`, `ops` or `effect` leave out what you may not read. */
            withheld: boolean;
            decisions: {
                agent: string;
                actedBy?: string;
                /** @enum {string} */
                decision: "approve" | "reject";
                reason?: string;
                /** @description A commit's number in its workflow. */
                seq: number;
                /** Format: date-time */
                at: string;
            }[];
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            expiresAt?: string;
            /** @description `stale_read` if something in `reads` moved; otherwise the error that an operation met. */
            staleBecause?: {
                code: string;
                path?: string;
            };
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        RequestApprovalRequest: {
            /** @description The versions to approve. The approval is stale once any moves. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            id: string;
            /** @description Every member can read it. */
            title: string;
            description?: string;
            /** @description Each is an agent's name, `role:NAME`, or `*` for any member. */
            approvers: string[];
            /** @description 1 by default. */
            quorum?: number;
            /** @description Applied in the approving commit, with the requester's rights and no lease. */
            ops?: components["schemas"]["FieldOperation"][];
            /** @description The one effect that it opens, with exactly this request. */
            effect?: {
                /** @description Names one action, such as `refund-1042`. */
                id: string;
                request?: components["schemas"]["JsonValue"];
            };
            /** @description It expires if still pending after this long. */
            ttlSeconds?: number;
        };
        Reservation: {
            id: string;
            /** @description The budget's name. */
            name: string;
            /** @enum {string} */
            status: "held" | "settled" | "expired";
            amount: components["schemas"]["Amount"];
            holder: string;
            task?: string;
            /** Format: date-time */
            expiresAt: string;
        };
        ReservationPage: {
            items: components["schemas"]["Reservation"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        ReserveBudgetReply: {
            name: string;
            /** @description Set when the figures are a task's, not the workflow's. */
            task?: string;
            limit?: components["schemas"]["Amount"];
            spent: components["schemas"]["Amount"];
            reserved: components["schemas"]["Amount"];
            /** @description The limit, less what is spent or reserved. */
            remaining?: components["schemas"]["SignedAmount"];
            reservation: string;
            /** Format: date-time */
            expiresAt: string;
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        ReserveBudgetRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            amount: components["schemas"]["Amount"];
            /** @description Counts against this task's limit too. A lease implies its task. */
            task?: string;
            /** @description When it is given back unless settled; 3600 by default. */
            ttlSeconds?: number;
        };
        ResolveEffectReply: {
            id: string;
            status: components["schemas"]["EffectStatus"];
            attempt: number;
            idempotent: boolean;
            /** @description Pass it to the outside service. */
            idempotencyKey: string;
            /**
             * @description A report contradicts this status. It waits to be resolved.
             * @constant
             */
            contested?: true;
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        ResolveEffectRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            reason: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            /** @enum {string} */
            status: "succeeded" | "failed";
            /** @description What the outside service gave. A later begin gets it. */
            result?: components["schemas"]["JsonValue"];
            /** @description The attempt that you checked. The resolution is refused if another has begun since. */
            attempt?: number;
            /**
             * Format: date-time
             * @description The `updatedAt` that you read. With any other, nothing is done.
             */
            ifUpdatedAt?: string;
        };
        /** @description Puts the fields back as they were, in a new commit. `once` fields, erased values, tasks, artifacts and budgets stay as they are. */
        RestoreOperation: {
            /** @constant */
            op: "restore";
            /** @description A checkpoint's name. */
            checkpoint?: string;
            /** @description A commit's `seq`, in place of `checkpoint`. */
            at?: number;
            /** @description Whole leading segments of a path. */
            prefix?: string;
        };
        RestoreWorkflowReply: {
            /** @description The commit whose state was restored. */
            at: number;
            /** @description How many fields were rewritten or removed. */
            changed: number;
            skipped: {
                path: string;
                /** @enum {string} */
                why: "once" | "erased";
            }[];
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        RestoreWorkflowRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            /** @description A checkpoint's name. */
            checkpoint?: string;
            /** @description A commit's `seq`, in place of `checkpoint`. */
            at?: number;
            /** @description Whole leading segments of a path. */
            prefix?: string;
        };
        RevokeGrantReply: {
            agent: string;
            /** @description A field pattern, as in the spec. */
            pattern: string;
            /** @enum {string} */
            access: "read" | "write";
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        RevokeGrantRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            agent: string;
            /** @description A field pattern, as in the spec. */
            pattern: string;
            /** @enum {string} */
            access: "read" | "write";
        };
        Rights: {
            agent: string;
            roles: string[];
            /** @description May set the status and read refusals. */
            coordinator: boolean;
            /** @description May change the spec, restore and fork. */
            creator: boolean;
            /** @description May create, edit, cancel and reopen tasks. */
            taskManager: boolean;
        };
        RotateWebhookSecretRequest: {
            /** @description How long the old secret goes on signing; a day by default. */
            overlapSeconds?: number;
        };
        RuleInForce: {
            pattern: string;
            description?: string;
            reducer: string;
            onConflict: string;
            /** @description With `{agent}` filled in, and `{task}` as `holder:TASK`. */
            read: string[];
            /** @description With `{agent}` filled in, and `{task}` as `holder:TASK`. */
            write: string[];
            /** @description With `{agent}` filled in, and `{task}` as `holder:TASK`. */
            propose: string[];
        };
        SearchMemoriesRequest: {
            /** @description A question or some words, with no syntax. */
            query?: string;
            /** @description One or several. By default `project` and the agent's own, and never a user's. */
            scope?: string | string[];
            /** @description From a model of your choice; one size for a whole scope. Needs pgvector. */
            embedding?: number[];
            /** @description Only memories that have all of these. */
            tags?: string[];
            /** @description Only memories from then on, by `occurredAt` or else `updatedAt`. */
            since?: string;
            /** @description Only memories up to then. A date includes its whole day. */
            until?: string;
            includeSuperseded?: boolean;
            /** @description 10 by default. */
            limit?: number;
        };
        Seen: {
            path: string;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            /** @description Null if the agent saw that it was absent. */
            updatedBy: string | null;
            /** @description The cited receipt, the commit's `reads`, or the task's pinned inputs. */
            via: ("receipt" | "reads" | "input")[];
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            currentVersion: number;
            changedSince: boolean;
            /** @description The view lacked this many of the list's items. */
            itemsLeftOut?: number;
            /** @description Of a list: the places, from 1, of the items that came whole, unless all did. */
            wholeItems?: number[];
            /**
             * @description The view showed the value, or some of the items, as passages.
             * @constant
             */
            partial?: true;
        };
        SendBackReply: {
            id: string;
            title?: string;
            status: components["schemas"]["TaskStatus"];
            /**
             * @description The first thing in a blocked task's way.
             * @enum {string}
             */
            blockedOn?: "dependency" | "approval" | "condition" | "retry" | "question" | "effect" | "failedDependency" | "refusedApproval";
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            priority: number;
            /** @description Who may claim it now; after an escalation, `escalateTo`. */
            assignee: string[];
            dependsOn: string[];
            parent?: string;
            holder: string | null;
            /** @description Claims since it was created or reopened. */
            attempt: number;
            /** @description Those that count against `maxAttempts`: failures and expired leases. */
            failures: number;
            maxAttempts: number;
            errorCount: number;
            stale: boolean;
            escalated: boolean;
            /** Format: date-time */
            deadline?: string;
            /** Format: date-time */
            retryAt?: string;
            createdBy: string;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            updatedAt: string;
            /** Format: date-time */
            startedAt?: string;
            finishedBy?: string;
            /** Format: date-time */
            finishedAt?: string;
            input?: components["schemas"]["JsonValue"];
            /** @description Those that you may read. */
            inputs: string[];
            /** @description Those on paths that you may read. */
            when: components["schemas"]["ShownTaskCondition"][];
            approval?: string;
            outputSchema?: components["schemas"]["JsonValue"];
            /** @enum {string} */
            onDependencyFailure: "block" | "cancel" | "fail" | "proceed";
            retryDelaySeconds: number;
            escalateTo?: string[];
            /** @description What a claim locks. */
            resources?: string[];
            reviews?: string[];
            maxRounds?: number;
            /** @description How often it has sent work back. */
            rounds?: number;
            /** @description Why it is blocked: the first 20 reasons. */
            blockers: components["schemas"]["TaskBlocker"][];
            staleBecause: components["schemas"]["StaleCause"][];
            /** @description Of the latest lease. */
            fence?: number;
            /**
             * Format: date-time
             * @description Not given for a past `seq`.
             */
            leaseExpiresAt?: string;
            /** @description Null until it is completed. */
            result: components["schemas"]["JsonValue"];
            /** @description The latest 20, oldest first. */
            errors: components["schemas"]["TaskError"][];
            /** @description Given when it was last reopened or sent back. */
            feedback?: components["schemas"]["JsonValue"];
            /** @description The latest that a holder left when it released the task. */
            note?: string;
            /** @description The latest offer. */
            handoff?: components["schemas"]["Handoff"];
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        SendBackRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            /** @description The claim's token. Needed unless it is the commit's lease. */
            token?: string;
            /** @description One of its `reviews`. Needed if it has several. */
            to?: string;
            /** @description Shown to that task's next holder. */
            feedback: components["schemas"]["JsonValue"];
            /** @description What the work has cost, by budget. It is recorded also past a limit. */
            cost?: {
                [key: string]: components["schemas"]["Amount"];
            };
        };
        SendMessageReply: {
            id: string;
            /** @description The selectors that name no member now, if any. */
            unreached?: string[];
            /** @description With `unreached`: the same in words. */
            warning?: string;
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        SendMessageRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            /** @description Each is an agent's name, `role:NAME`, or `*` for any member. */
            to: string[];
            /** @description A word of your own, such as `question`. */
            type: string;
            body: components["schemas"]["JsonValue"];
            /** @description The task that it is about. A lease implies its task. */
            task?: string;
        };
        /** @description Like `write`, but refused on a field that accumulates, so that it can never double a list. */
        SetOperation: {
            /** @constant */
            op: "set";
            /**
             * @description A slash-separated field path.
             * @example shared/plan
             */
            path: string;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            ifVersion?: number;
            value: components["schemas"]["JsonValue"];
            ttlSeconds?: number;
        };
        SetWorkflowStatusReply: {
            status: components["schemas"]["WorkflowStatus"];
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        SetWorkflowStatusRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            status: components["schemas"]["WorkflowStatus"];
            outcome?: components["schemas"]["JsonValue"];
        };
        SettleBudgetReply: {
            name: string;
            /** @description Set when the figures are a task's, not the workflow's. */
            task?: string;
            limit?: components["schemas"]["Amount"];
            spent: components["schemas"]["Amount"];
            reserved: components["schemas"]["Amount"];
            /** @description The limit, less what is spent or reserved. */
            remaining?: components["schemas"]["SignedAmount"];
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        SettleBudgetRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            amount: components["schemas"]["Amount"];
            /** @description The id that `reserve` gave. */
            reservation: string;
            /** @description The money is gone already. It is recorded past a limit, after a lost lease and in a closed workflow. */
            incurred?: boolean;
        };
        ShownItem: {
            path: string;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            updatedBy: string;
            stale: boolean;
            /** @description Of a list that was shown in part. */
            itemsLeftOut?: number;
            /**
             * @description The value, or some of the items, came as passages.
             * @constant
             */
            partial?: true;
            passages?: components["schemas"]["ShownPassages"][];
            /** @description Of a list: the places, from 1, of the items that came whole, unless all did. */
            wholeItems?: number[];
        };
        /** @description A goal, task, message, proposal, memory, effect or question that a view showed. */
        ShownOther: {
            /** @enum {string} */
            kind: "goal" | "task" | "field" | "item" | "artifact" | "message" | "proposal" | "memory" | "effect" | "question";
            id: string;
            part?: string;
            version: number;
            updatedBy: string;
            /** @constant */
            partial?: true;
            /** @description The start and end of each passage in the value's text, as the agent was shown it. */
            spans?: number[][];
        };
        /** @description The passages that a view showed of one value or item. */
        ShownPassages: {
            /** @description Of a list: the item's place, from 1. */
            item?: number;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            updatedBy: string;
            /** @description The start and end of each passage in the value's text, as the agent was shown it. */
            spans: number[][];
        };
        ShownTaskCondition: {
            path: string;
            exists?: boolean;
            equals?: components["schemas"]["JsonValue"];
            /** @description The value is a list of at least this many items. */
            minItems?: number;
            /** @description The list is past its rule's `compactAfter`. */
            needsCompaction?: boolean;
            /** @constant */
            erased?: true;
        };
        /** @description An exact decimal, which may be negative. */
        SignedAmount: number;
        Spec: {
            goal?: string;
            labels?: components["schemas"]["Labels"];
            /** @description The members; a key may end in `*`. Omitted, every agent of the project is one. */
            agents?: {
                [key: string]: components["schemas"]["Member"];
            };
            /** @description Rules by path pattern. */
            fields?: {
                [key: string]: components["schemas"]["FieldRule"];
            };
            /** @description False leaves out the default field rules. */
            defaultFields?: boolean;
            /** @description Rules by artifact name pattern. */
            artifacts?: {
                [key: string]: components["schemas"]["ArtifactRule"];
            };
            /** @description Rules by an effect's id. A key may end in `*`. */
            effects?: {
                [key: string]: components["schemas"]["EffectRule"];
            };
            /** @description Each is an agent's name, `role:NAME`, or `*` for any member. */
            taskManagers?: string[];
            /** @description Spending limits by name, such as `tokens` or `usd`. */
            budgets?: {
                [key: string]: components["schemas"]["BudgetRule"];
            };
            /** @description Open to the members while the workflow runs. The token that writes the spec must hold each. */
            memoryScopes?: string[];
            maxSteps?: number;
            stallAfterSteps?: number;
            /** Format: date-time */
            deadline?: string;
            /**
             * @description What happens once no unfinished task can ever run. `pause` by default.
             * @enum {string}
             */
            onDeadEnd?: "pause" | "fail";
            autoComplete?: boolean;
            retentionSeconds?: number;
        };
        /** @description Replaces the workflow's spec. New read rules cover history too. */
        SpecUpdateOperation: {
            /** @constant */
            op: "spec.update";
            spec: components["schemas"]["Spec"];
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            ifVersion?: number;
        };
        SpecWritten: {
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        SpendBudgetReply: {
            name: string;
            /** @description Set when the figures are a task's, not the workflow's. */
            task?: string;
            limit?: components["schemas"]["Amount"];
            spent: components["schemas"]["Amount"];
            reserved: components["schemas"]["Amount"];
            /** @description The limit, less what is spent or reserved. */
            remaining?: components["schemas"]["SignedAmount"];
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        SpendBudgetRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            amount: components["schemas"]["Amount"];
            /** @description Counts against this task's limit too. A lease implies its task. */
            task?: string;
            /** @description The money is gone already. It is recorded past a limit, after a lost lease and in a closed workflow. */
            incurred?: boolean;
        };
        StaleCause: {
            path?: string;
            task?: string;
            /** @constant */
            reopened?: true;
            /** @description A commit's number in its workflow. */
            seq?: number;
            /**
             * @description It concerns a path that you may not read.
             * @constant
             */
            hidden?: true;
        };
        StartedJob: {
            job: string;
        };
        State: {
            /** @description A commit's number in its workflow. */
            seq: number;
            fields: {
                [key: string]: components["schemas"]["JsonValue"];
            };
            versions: {
                [key: string]: number;
            };
        };
        Stats: {
            /** @description Null stands for no template, label, task or agent. */
            key: string | null;
            /**
             * Format: date-time
             * @description With `interval`: the row is of workflows created in the one that starts here.
             */
            start?: string;
            /** @description By status. A status with none is left out. */
            workflows: {
                [key: string]: number;
            };
            /** @description By status. A status with none is left out. */
            tasks: {
                [key: string]: number;
            };
            /** @description By budget. A fork counts only what it spent itself. */
            spent: {
                [key: string]: components["schemas"]["Amount"];
            };
            /** @description Of closed workflows. By task or agent, of the last attempts of completed and failed tasks. Null if there is none. */
            durationSeconds: {
                p50: number | null;
                p95: number | null;
            };
        };
        StatsPage: {
            items: components["schemas"]["Stats"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        /** @description A commit and its evidence, without values. */
        Step: {
            /** @description A commit's number in its workflow. */
            seq: number;
            agent: string;
            /** Format: date-time */
            at: string;
            reason: string | null;
            correlationId: string | null;
            task?: components["schemas"]["Attempt"];
            ops: {
                op: string;
                path?: string;
                task?: string;
            }[];
            saw: components["schemas"]["Seen"][];
            /** @description The commits that wrote what it saw, or finished the tasks that it waited for. */
            causes: number[];
        };
        StoredArtifact: {
            name: string;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            /** @description In hex. */
            sha256: string;
            /** @description In bytes. */
            size: number;
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        TakeQuotaRequest: {
            /** @description 1 by default. */
            amount?: components["schemas"]["Amount"];
        };
        Task: {
            id: string;
            title?: string;
            status: components["schemas"]["TaskStatus"];
            /**
             * @description The first thing in a blocked task's way.
             * @enum {string}
             */
            blockedOn?: "dependency" | "approval" | "condition" | "retry" | "question" | "effect" | "failedDependency" | "refusedApproval";
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            priority: number;
            /** @description Who may claim it now; after an escalation, `escalateTo`. */
            assignee: string[];
            dependsOn: string[];
            parent?: string;
            holder: string | null;
            /** @description Claims since it was created or reopened. */
            attempt: number;
            /** @description Those that count against `maxAttempts`: failures and expired leases. */
            failures: number;
            maxAttempts: number;
            errorCount: number;
            stale: boolean;
            escalated: boolean;
            /** Format: date-time */
            deadline?: string;
            /** Format: date-time */
            retryAt?: string;
            createdBy: string;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            updatedAt: string;
            /** Format: date-time */
            startedAt?: string;
            finishedBy?: string;
            /** Format: date-time */
            finishedAt?: string;
            input?: components["schemas"]["JsonValue"];
            /** @description Those that you may read. */
            inputs: string[];
            /** @description Those on paths that you may read. */
            when: components["schemas"]["ShownTaskCondition"][];
            approval?: string;
            outputSchema?: components["schemas"]["JsonValue"];
            /** @enum {string} */
            onDependencyFailure: "block" | "cancel" | "fail" | "proceed";
            retryDelaySeconds: number;
            escalateTo?: string[];
            /** @description What a claim locks. */
            resources?: string[];
            reviews?: string[];
            maxRounds?: number;
            /** @description How often it has sent work back. */
            rounds?: number;
            /** @description Why it is blocked: the first 20 reasons. */
            blockers: components["schemas"]["TaskBlocker"][];
            staleBecause: components["schemas"]["StaleCause"][];
            /** @description Of the latest lease. */
            fence?: number;
            /**
             * Format: date-time
             * @description Not given for a past `seq`.
             */
            leaseExpiresAt?: string;
            /** @description Null until it is completed. */
            result: components["schemas"]["JsonValue"];
            /** @description The latest 20, oldest first. */
            errors: components["schemas"]["TaskError"][];
            /** @description Given when it was last reopened or sent back. */
            feedback?: components["schemas"]["JsonValue"];
            /** @description The latest that a holder left when it released the task. */
            note?: string;
            /** @description The latest offer. */
            handoff?: components["schemas"]["Handoff"];
        };
        TaskBlocker: {
            /** @enum {string} */
            reason: "dependency" | "approval" | "condition" | "retry" | "question" | "effect" | "failedDependency" | "refusedApproval";
            /** @description The same in a sentence. */
            detail: string;
            task?: string;
            approval?: string;
            question?: string;
            effect?: string;
            /** @enum {string} */
            status?: "blocked" | "ready" | "running" | "completed" | "failed" | "cancelled" | "pending" | "approved" | "rejected" | "expired" | "stale";
            path?: string;
            /** Format: date-time */
            retryAt?: string;
            /**
             * @description It concerns a path that you may not read.
             * @constant
             */
            hidden?: true;
        };
        /** @description Cancels a task and its unfinished subtasks. A holder's lease ends. A dry run tells which other tasks it would end or block. */
        TaskCancelOperation: {
            /** @constant */
            op: "task.cancel";
            task: string;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            ifVersion?: number;
        };
        /** @description Claims the agent's best ready task: the highest priority, then the oldest. `not_found` if it has none. */
        TaskClaimNextOperation: {
            /** @constant */
            op: "task.claimNext";
            /** @description 60 by default. */
            leaseSeconds?: number;
            /** @description Gives back a task that you hold, with a new token, at no cost in attempts or steps. The old token dies. */
            resume?: boolean;
        };
        /** @description Takes a lease on a ready task, and pins the versions of its inputs. */
        TaskClaimOperation: {
            /** @constant */
            op: "task.claim";
            task: string;
            /** @description 60 by default. */
            leaseSeconds?: number;
            /** @description Gives back a task that you hold, with a new token, at no cost in attempts or steps. The old token dies. */
            resume?: boolean;
        };
        /** @description Finishes the task, and applies `ops` under its lease in the same commit. */
        TaskCompleteOperation: {
            /** @constant */
            op: "task.complete";
            task: string;
            /** @description The claim's token. Needed unless it is the commit's lease. */
            token?: string;
            /** @description Every member may read it. */
            result?: components["schemas"]["JsonValue"];
            ops?: components["schemas"]["Operation"][];
            /** @description What the work has cost, by budget. It is recorded also past a limit. */
            cost?: {
                [key: string]: components["schemas"]["Amount"];
            };
            /** @description Completes though inputs have moved. The task is marked `stale`. */
            acceptStale?: boolean;
        };
        TaskCondition: {
            /** @description A field path, or `artifact:NAME`. */
            path: string;
            exists?: boolean;
            equals?: components["schemas"]["JsonValue"];
            /** @description The value is a list of at least this many items. */
            minItems?: number;
            /** @description The list is past its rule's `compactAfter`. */
            needsCompaction?: boolean;
        };
        /** @description Adds a task. The tasks of one commit may name each other in any order. */
        TaskCreateOperation: {
            /** @constant */
            op: "task.create";
            id: string;
            title?: string | null;
            /** @description What the worker needs to know. Every member may read it. */
            input?: components["schemas"]["JsonValue"];
            /** @description Who may claim it. Any member by default. */
            assignee?: string[] | null;
            dependsOn?: string[] | null;
            /**
             * @description What a failed or cancelled dependency does to this task. `block` by default.
             * @enum {string}
             */
            onDependencyFailure?: "block" | "cancel" | "fail" | "proceed";
            /** @description All must hold for it to be ready. */
            when?: components["schemas"]["TaskCondition"][] | null;
            /** @description The id of an approval that must be granted first. */
            approval?: string | null;
            /** @description A claim reads these and pins their versions. */
            inputs?: string[] | null;
            /** @description JSON Schema 2020-12 for the result. */
            outputSchema?: components["schemas"]["JsonValue"];
            /** @description Higher goes first. 0 by default. */
            priority?: number;
            /** @description 3 by default. */
            maxAttempts?: number;
            /** @description The wait after the first failure. It doubles with each further one. */
            retryDelaySeconds?: number;
            deadline?: string | null;
            /** @description Who gets the task when its attempts or its time run out. */
            escalateTo?: string[] | null;
            /** @description Limits for this task and its subtasks, over all attempts. A spend counts against the workflow's too. */
            budgets?: {
                [key: string]: components["schemas"]["BudgetRule"];
            };
            resources?: string[] | null;
            /** @description Tasks that it depends on, and that its holder may send back. */
            reviews?: string[] | null;
            /** @description How often it may send work back. 5 by default. */
            maxRounds?: number;
            /** @description Makes it a subtask, which the parent's holder may create. */
            parent?: string;
        };
        /** @description Replans a task that is not running. An absent member stays as it is, and null clears one. */
        TaskEditOperation: {
            /** @constant */
            op: "task.edit";
            task: string;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            ifVersion?: number;
            title?: string | null;
            /** @description What the worker needs to know. Every member may read it. */
            input?: components["schemas"]["JsonValue"];
            /** @description Who may claim it. Any member by default. */
            assignee?: string[] | null;
            dependsOn?: string[] | null;
            /**
             * @description What a failed or cancelled dependency does to this task. `block` by default.
             * @enum {string}
             */
            onDependencyFailure?: "block" | "cancel" | "fail" | "proceed";
            /** @description All must hold for it to be ready. */
            when?: components["schemas"]["TaskCondition"][] | null;
            /** @description The id of an approval that must be granted first. */
            approval?: string | null;
            /** @description A claim reads these and pins their versions. */
            inputs?: string[] | null;
            /** @description JSON Schema 2020-12 for the result. */
            outputSchema?: components["schemas"]["JsonValue"];
            /** @description Higher goes first. 0 by default. */
            priority?: number;
            /** @description 3 by default. */
            maxAttempts?: number;
            /** @description The wait after the first failure. It doubles with each further one. */
            retryDelaySeconds?: number;
            deadline?: string | null;
            /** @description Who gets the task when its attempts or its time run out. */
            escalateTo?: string[] | null;
            /** @description Limits for this task and its subtasks, over all attempts. A spend counts against the workflow's too. */
            budgets?: {
                [key: string]: components["schemas"]["BudgetRule"];
            };
            resources?: string[] | null;
            /** @description Tasks that it depends on, and that its holder may send back. */
            reviews?: string[] | null;
            /** @description How often it may send work back. 5 by default. */
            maxRounds?: number;
        };
        TaskError: {
            attempt: number;
            agent?: string;
            /** @enum {string} */
            cause: "failed" | "leaseExpired" | "deadline" | "dependency" | "budget";
            retryable: boolean;
            message: string;
            code?: string;
            tried?: components["schemas"]["JsonValue"];
            details?: components["schemas"]["JsonValue"];
            /** @description A commit's number in its workflow. */
            seq: number;
            /** Format: date-time */
            at: string;
        };
        TaskErrorPage: {
            items: components["schemas"]["TaskError"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        /** @description Ends the attempt with an error. The task is retried, escalated or failed. */
        TaskFailOperation: {
            /** @constant */
            op: "task.fail";
            task: string;
            /** @description The claim's token. Needed unless it is the commit's lease. */
            token?: string;
            error: components["schemas"]["TaskFailure"];
            /** @description What the work has cost, by budget. It is recorded also past a limit. */
            cost?: {
                [key: string]: components["schemas"]["Amount"];
            };
        };
        TaskFailure: {
            message: string;
            /** @description False gives up at once. True by default. */
            retryable?: boolean;
            code?: string;
            /** @description What was tried, so that the next attempt need not. */
            tried?: components["schemas"]["JsonValue"];
            details?: components["schemas"]["JsonValue"];
        };
        /** @description Takes over the task with a new lease. The sender's token dies in the same commit. */
        TaskHandoffAcceptOperation: {
            /** @constant */
            op: "task.handoff.accept";
            task: string;
            /** @description 60 by default. */
            leaseSeconds?: number;
        };
        /** @description Ends the offer. The sender keeps the task, and may itself decline to withdraw the offer. */
        TaskHandoffDeclineOperation: {
            /** @constant */
            op: "task.handoff.decline";
            task: string;
            reason?: string;
            /**
             * Format: date-time
             * @description The `offeredAt` that you read. With any other, nothing is done.
             */
            ifOfferedAt?: string;
        };
        /** @description Offers the task to others, in place of any earlier offer. The sender holds it until one accepts. */
        TaskHandoffOperation: {
            /** @constant */
            op: "task.handoff";
            task: string;
            /** @description The claim's token. Needed unless it is the commit's lease. */
            token?: string;
            /** @description Each is an agent's name, `role:NAME`, or `*` for any member. */
            to: string[];
            summary: string;
            openQuestions?: string[];
            /** @description Field paths, `artifact:NAME`, or anything else worth reading. */
            references?: string[];
            context?: components["schemas"]["JsonValue"];
        };
        /** @description Extends the lease from now. It takes no `seq`. */
        TaskHeartbeatOperation: {
            /** @constant */
            op: "task.heartbeat";
            task: string;
            /** @description The claim's token. Needed unless it is the commit's lease. */
            token?: string;
            /** @description The lease's present length by default. */
            leaseSeconds?: number;
        };
        /** @description Takes more resources, all or none. They end with the lease. */
        TaskLockOperation: {
            /** @constant */
            op: "task.lock";
            task: string;
            /** @description The claim's token. Needed unless it is the commit's lease. */
            token?: string;
            /** @description Things outside, such as `src/api/**`, as field patterns. No two running tasks hold overlapping ones. */
            resources: string[];
        };
        TaskPage: {
            items: components["schemas"]["ListedTask"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        /** @description Gives the task back, at no cost in attempts. */
        TaskReleaseOperation: {
            /** @constant */
            op: "task.release";
            task: string;
            /** @description The claim's token. Needed unless it is the commit's lease. */
            token?: string;
            /** @description It is blocked until these subtasks are completed, and these questions, approvals and effects are settled either way. */
            waitFor?: components["schemas"]["Awaited"][];
            /** @description Shown to its next holder. Every member may read it. */
            note?: string;
            /** @description What the work has cost, by budget. It is recorded also past a limit. */
            cost?: {
                [key: string]: components["schemas"]["Amount"];
            };
        };
        /** @description Gives a finished task fresh attempts. What was built on its result turns stale. */
        TaskReopenOperation: {
            /** @constant */
            op: "task.reopen";
            task: string;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            ifVersion?: number;
            /** @description Shown to its next holder. */
            feedback?: components["schemas"]["JsonValue"];
        };
        /** @description Reopens a task that this one reviews, with feedback. The review gives up its lease, and waits for it again. */
        TaskSendBackOperation: {
            /** @constant */
            op: "task.sendBack";
            task: string;
            /** @description The claim's token. Needed unless it is the commit's lease. */
            token?: string;
            /** @description One of its `reviews`. Needed if it has several. */
            to?: string;
            /** @description Shown to that task's next holder. */
            feedback: components["schemas"]["JsonValue"];
            /** @description What the work has cost, by budget. It is recorded also past a limit. */
            cost?: {
                [key: string]: components["schemas"]["Amount"];
            };
        };
        /** @enum {string} */
        TaskStatus: "blocked" | "ready" | "running" | "completed" | "failed" | "cancelled";
        Template: {
            name: string;
            version: number;
            /** Format: date-time */
            createdAt: string;
            createdBy: string;
            spec: components["schemas"]["TemplateSpec"];
            /** @description The steps that lead from the version before, in order. */
            migration: components["schemas"]["MigrationStep"][];
        };
        TemplatePage: {
            items: components["schemas"]["TemplateSummary"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        /** @description A workflow's creation body, without `id`. */
        TemplateSpec: {
            goal?: string;
            labels?: components["schemas"]["Labels"];
            /** @description The members; a key may end in `*`. Omitted, every agent of the project is one. */
            agents?: {
                [key: string]: components["schemas"]["Member"];
            };
            /** @description Rules by path pattern. */
            fields?: {
                [key: string]: components["schemas"]["FieldRule"];
            };
            /** @description False leaves out the default field rules. */
            defaultFields?: boolean;
            /** @description Rules by artifact name pattern. */
            artifacts?: {
                [key: string]: components["schemas"]["ArtifactRule"];
            };
            /** @description Rules by an effect's id. A key may end in `*`. */
            effects?: {
                [key: string]: components["schemas"]["EffectRule"];
            };
            /** @description Each is an agent's name, `role:NAME`, or `*` for any member. */
            taskManagers?: string[];
            /** @description Spending limits by name, such as `tokens` or `usd`. */
            budgets?: {
                [key: string]: components["schemas"]["BudgetRule"];
            };
            /** @description Open to the members while the workflow runs. The token that writes the spec must hold each. */
            memoryScopes?: string[];
            maxSteps?: number;
            stallAfterSteps?: number;
            /** Format: date-time */
            deadline?: string;
            /**
             * @description What happens once no unfinished task can ever run. `pause` by default.
             * @enum {string}
             */
            onDeadEnd?: "pause" | "fail";
            autoComplete?: boolean;
            retentionSeconds?: number;
            /** @description They apply when a workflow is created, and not when one is migrated. */
            ops?: components["schemas"]["Operation"][];
        };
        TemplateSummary: {
            name: string;
            version: number;
            /** Format: date-time */
            createdAt: string;
            createdBy: string;
        };
        TemplateWritten: {
            name: string;
            version: number;
            /** @description The steps that can match no field of the version before. */
            warnings?: string[];
        };
        Token: {
            id: string;
            agent: string;
            project: string;
            workflow: string | null;
            admin: boolean;
            actAs: string[];
            user: string[];
            /** @enum {string} */
            projectMemory: "read" | "write";
            expiresAt: string | null;
            createdBy: string;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            revokedAt?: string;
        };
        TokenPage: {
            items: components["schemas"]["Token"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        TracePage: {
            items: components["schemas"]["Step"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        TrackedMessage: {
            id: string;
            /** @description The agent that produced it. */
            from: string;
            to: string[];
            type: string;
            body: components["schemas"]["JsonValue"];
            task: string | null;
            correlationId: string | null;
            /** @description A commit's number in its workflow. */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @description Up to 1000 names for the sender and coordinators; a recipient sees only its own. */
            acknowledgedBy: string[];
        };
        UpdateMemoryRequest: {
            /** @description If given, the key that it has. */
            key?: string | null;
            /** @description Kept with the memory, and not searched. */
            data?: components["schemas"]["JsonValue"];
            tags?: string[];
            occurredAt?: (string) | null;
            episode?: string | null;
            /** @description Null drops it, as does new `text` without a new one. */
            embedding?: number[] | null;
            /** @description From now. Null keeps the memory for good. */
            ttlSeconds?: number | null;
            /** @description The version that the memory must have; 0 means absent. */
            ifVersion?: number;
            /** @description What search looks at. */
            text?: string;
            /**
             * @description If given, the scope that it has.
             * @example user:42
             */
            scope?: string;
        };
        UpdateWebhookRequest: {
            /** @description Where to post each event. */
            url?: string;
            events?: ("*" | "workflow.*" | "task.*" | "approval.*" | "question.*" | "proposal.*" | "effect.*" | "workflow.completed" | "workflow.failed" | "workflow.paused" | "task.ready" | "task.failed" | "approval.requested" | "approval.decided" | "question.asked" | "question.answered" | "proposal.created" | "effect.unknown")[];
            labels?: components["schemas"]["Labels"];
            enabled?: boolean;
        };
        ValidateArtifactReply: {
            name: string;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            /** @enum {string} */
            status: "valid" | "invalid";
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        ValidateArtifactRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            /** @description The version that was checked. */
            version: number;
            /** @enum {string} */
            status: "valid" | "invalid";
            note?: string;
        };
        ValidateProposalReply: {
            id: string;
            status: components["schemas"]["ProposalStatus"];
            valid: boolean;
            problem?: {
                code: string;
                detail: string;
                path?: string;
            };
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        ValidateProposalRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
            /** @description Your own verdict. False marks it invalid even if it would apply. */
            valid?: boolean;
        };
        Verdict: {
            ok: boolean;
            /** @description If ok: the last entry. Note it with its hash, to catch a cut tail later. */
            seq?: number;
            hash?: string;
            /** @description If not ok: the first commit that is not as it was written. */
            brokenAt?: number;
            problem?: string;
            /** @description If ok: entries up to this one came from an import. */
            importedThrough?: number;
        };
        VersionedSpec: {
            goal?: string;
            labels?: components["schemas"]["Labels"];
            /** @description The members; a key may end in `*`. Omitted, every agent of the project is one. */
            agents?: {
                [key: string]: components["schemas"]["Member"];
            };
            /** @description Rules by path pattern. */
            fields?: {
                [key: string]: components["schemas"]["FieldRule"];
            };
            /** @description False leaves out the default field rules. */
            defaultFields?: boolean;
            /** @description Rules by artifact name pattern. */
            artifacts?: {
                [key: string]: components["schemas"]["ArtifactRule"];
            };
            /** @description Rules by an effect's id. A key may end in `*`. */
            effects?: {
                [key: string]: components["schemas"]["EffectRule"];
            };
            /** @description Each is an agent's name, `role:NAME`, or `*` for any member. */
            taskManagers?: string[];
            /** @description Spending limits by name, such as `tokens` or `usd`. */
            budgets?: {
                [key: string]: components["schemas"]["BudgetRule"];
            };
            /** @description Open to the members while the workflow runs. The token that writes the spec must hold each. */
            memoryScopes?: string[];
            maxSteps?: number;
            stallAfterSteps?: number;
            /** Format: date-time */
            deadline?: string;
            /**
             * @description What happens once no unfinished task can ever run. `pause` by default.
             * @enum {string}
             */
            onDeadEnd?: "pause" | "fail";
            autoComplete?: boolean;
            retentionSeconds?: number;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
        };
        Webhook: {
            id: string;
            url: string;
            events: string[];
            /** @description It hears only of workflows that have all of these. */
            labels: string[];
            enabled: boolean;
            /**
             * @description A receiver disables it by answering 410.
             * @enum {string}
             */
            disabledBy?: "admin" | "receiver";
            /**
             * Format: date-time
             * @description Until then, the previous secret signs too.
             */
            oldSecretExpiresAt?: string;
            createdBy: string;
            /** Format: date-time */
            createdAt: string;
        };
        WebhookDelivery: {
            /** @description The `webhook-id` header of every attempt. */
            id: string;
            type: components["schemas"]["WebhookEventType"];
            /**
             * Format: date-time
             * @description Of the commit. With `type` and `data`, it is the body that is sent.
             */
            timestamp: string;
            data: components["schemas"]["WebhookEventData"];
            status: components["schemas"]["DeliveryStatus"];
            attempts: number;
            /** Format: date-time */
            lastAttemptAt?: string;
            /** Format: date-time */
            nextAttemptAt?: string;
            /** @description The receiver's answer to the last attempt. */
            responseStatus?: number;
            error?: string;
        };
        WebhookDeliveryPage: {
            items: components["schemas"]["WebhookDelivery"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        WebhookEventData: {
            project: string;
            workflow: string;
            seq: number;
            id?: string;
        };
        /** @enum {string} */
        WebhookEventType: "workflow.completed" | "workflow.failed" | "workflow.paused" | "task.ready" | "task.failed" | "approval.requested" | "approval.decided" | "question.asked" | "question.answered" | "proposal.created" | "effect.unknown";
        WebhookPage: {
            items: components["schemas"]["Webhook"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        WebhookWithSecret: {
            id: string;
            url: string;
            events: string[];
            /** @description It hears only of workflows that have all of these. */
            labels: string[];
            enabled: boolean;
            /**
             * @description A receiver disables it by answering 410.
             * @enum {string}
             */
            disabledBy?: "admin" | "receiver";
            /**
             * Format: date-time
             * @description Until then, the previous secret signs too.
             */
            oldSecretExpiresAt?: string;
            createdBy: string;
            /** Format: date-time */
            createdAt: string;
            secret: string;
        };
        Widening: {
            /** @description A field, `artifact:NAME` or `/effects/ID`. One that you may not read stands under its rule's pattern. */
            path: string;
            /** @description Set if they can read it there. Otherwise it is at `path`, or in its history. */
            movedTo?: string;
            /** @description Who could not read all of it so far: names, or patterns of names. */
            agents: string[];
        };
        WithdrawProposalReply: {
            id: string;
            status: components["schemas"]["ProposalStatus"];
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        WithdrawProposalRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
        };
        WithdrawQuestionReply: {
            id: string;
            status: components["schemas"]["QuestionStatus"];
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            version: number;
            title?: string;
            description?: string;
            choices?: components["schemas"]["JsonValue"][];
            schema?: components["schemas"]["JsonValue"];
            default?: components["schemas"]["JsonValue"];
            /** @description The answer, or the `default` once it has expired. */
            value?: components["schemas"]["JsonValue"];
            /** @constant */
            erased?: true;
            askedBy: string;
            to: string[];
            task?: string;
            answeredBy?: string;
            /** @description The token's own agent, when it answered as `answeredBy`. */
            actedBy?: string;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            expiresAt?: string;
            /** Format: date-time */
            answeredAt?: string;
            /** @description A commit's number in its workflow. */
            seq: number;
        };
        WithdrawQuestionRequest: {
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
        };
        Workflow: {
            id: string;
            /** @description A commit's number in its workflow. */
            seq: number;
            status: components["schemas"]["WorkflowStatus"];
            goal?: string;
            labels?: components["schemas"]["Labels"];
            creator: string;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            updatedAt: string;
            /** Format: date-time */
            closedAt?: string;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            specVersion: number;
            template?: string;
            /** @description It stays on this version until it is migrated. */
            templateVersion?: number;
            origin?: components["schemas"]["Origin"];
            /**
             * Format: date-time
             * @description When its retention ends.
             */
            purgeAt?: string;
            outcome?: components["schemas"]["JsonValue"];
            /** @description Why the status last changed. */
            reason?: string;
            progress: components["schemas"]["Progress"];
            /** @description Claims so far. */
            steps: number;
            maxSteps?: number;
            /** Format: date-time */
            deadline?: string;
            /**
             * @description The guard rail that paused it. `reason` says more.
             * @enum {string}
             */
            pausedBy?: "maxSteps" | "deadline" | "stallAfterSteps" | "neverRunnable" | "budget";
            budgets: components["schemas"]["Budget"][];
            needsAttention: boolean;
            /** @description What a person may want to look at. Once it is closed, only `effects`. */
            attention: ("guardRail" | "approvals" | "proposals" | "handoffs" | "failedTasks" | "stuckTasks" | "escalatedTasks" | "staleTasks" | "questions" | "effects")[];
            /** @description Up to 20 blocked tasks, the stuck ones first. Not in listings. */
            blockers?: components["schemas"]["BlockedTask"][];
        };
        /** @description Applies the steps of each version up to this one, and then its spec. For the creator. Only a dry run gives `widens`. */
        WorkflowMigrateOperation: {
            /** @constant */
            op: "workflow.migrate";
            /** @description The latest by default. */
            templateVersion?: number;
        };
        WorkflowPage: {
            items: components["schemas"]["Workflow"][];
            /** @description Pass it as `cursor` for the next page; null at the end. */
            next: string | null;
        };
        /** @enum {string} */
        WorkflowStatus: "running" | "paused" | "completed" | "failed" | "cancelled" | "archived";
        /** @description Pauses, resumes, closes or archives the workflow. */
        WorkflowStatusOperation: {
            /** @constant */
            op: "workflow.status";
            status: components["schemas"]["WorkflowStatus"];
            outcome?: components["schemas"]["JsonValue"];
        };
        WriteFieldRequest: {
            value: components["schemas"]["JsonValue"];
            /** @description The version that you read; 0 means that the field must not exist. */
            ifVersion?: number;
            ttlSeconds?: number;
            /** @description The versions that the agent relied on. The commit is refused if any has moved. */
            reads?: {
                [key: string]: number;
            };
            /** @description Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`. */
            unchangedSince?: {
                /** @description A commit's number in its workflow. */
                seq: number;
                /** @description Whole leading segments of a path. */
                prefix?: string;
            };
            /** @description A claim's token. The commit is refused unless the lease is live. */
            lease?: string;
            priority?: number;
            /** @description Why, for whoever reads the audit log. */
            reason?: string;
            correlationId?: string;
            /** @description The receipt of the context view that the agent acted on. */
            receipt?: string;
            /** @description Checks everything and stores nothing. */
            dryRun?: boolean;
        };
        /** @description Feeds a value to the field's reducer. */
        WriteOperation: {
            /** @constant */
            op: "write";
            /**
             * @description A slash-separated field path.
             * @example shared/plan
             */
            path: string;
            /** @description The `seq` of the commit that last changed it; 0 means absent. */
            ifVersion?: number;
            value: components["schemas"]["JsonValue"];
            ttlSeconds?: number;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    listWorkflows: {
        parameters: {
            query?: {
                status?: "running" | "paused" | "completed" | "failed" | "cancelled" | "archived";
                /** @description `neverRunnable` finds those that a failed task has stopped. */
                pausedBy?: "maxSteps" | "deadline" | "stallAfterSteps" | "neverRunnable" | "budget";
                label?: string;
                template?: string;
                /** @description Of any template, unless `template` names one. */
                templateVersion?: number;
                /** @description Created at or after this time. */
                since?: string;
                /** @description Created before this time. */
                until?: string;
                /** @description Text to find in the id, goal or labels, in any case. */
                search?: string;
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List your workflows, newest first */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "wf-001",
                     *           "seq": 4,
                     *           "status": "running",
                     *           "goal": "Explain the tides",
                     *           "labels": [
                     *             "demo"
                     *           ],
                     *           "creator": "lead",
                     *           "createdAt": "2030-01-31T12:00:00.000Z",
                     *           "updatedAt": "2030-01-31T12:00:05.000Z",
                     *           "specVersion": 1,
                     *           "progress": {
                     *             "total": 3,
                     *             "blocked": 1,
                     *             "ready": 0,
                     *             "running": 1,
                     *             "completed": 1,
                     *             "failed": 0,
                     *             "cancelled": 0,
                     *             "stale": 0
                     *           },
                     *           "steps": 2,
                     *           "budgets": [],
                     *           "needsAttention": false,
                     *           "attention": []
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["WorkflowPage"];
                };
            };
        };
    };
    createWorkflow: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "id": "wf-001",
                 *       "goal": "Explain the tides",
                 *       "agents": {
                 *         "lead": {
                 *           "roles": [
                 *             "coordinator"
                 *           ]
                 *         },
                 *         "researcher_*": {
                 *           "roles": [
                 *             "researcher"
                 *           ]
                 *         }
                 *       },
                 *       "fields": {
                 *         "findings": {
                 *           "write": [
                 *             "role:researcher"
                 *           ],
                 *           "read": [
                 *             "*"
                 *           ],
                 *           "reducer": "union"
                 *         }
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["CreateWorkflowRequest"];
                /**
                 * @example {
                 *       "id": "wf-001",
                 *       "goal": "Explain the tides",
                 *       "agents": {
                 *         "lead": {
                 *           "roles": [
                 *             "coordinator"
                 *           ]
                 *         },
                 *         "researcher_*": {
                 *           "roles": [
                 *             "researcher"
                 *           ]
                 *         }
                 *       },
                 *       "fields": {
                 *         "findings": {
                 *           "write": [
                 *             "role:researcher"
                 *           ],
                 *           "read": [
                 *             "*"
                 *           ],
                 *           "reducer": "union"
                 *         }
                 *       }
                 *     }
                 */
                "application/yaml": components["schemas"]["CreateWorkflowRequest"];
            };
        };
        responses: {
            /** @description Create a workflow */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "wf-001",
                     *       "seq": 1,
                     *       "status": "running",
                     *       "labels": [],
                     *       "creator": "lead",
                     *       "results": []
                     *     }
                     */
                    "application/json": components["schemas"]["CreatedWorkflow"];
                };
            };
        };
    };
    purgeWorkflows: {
        parameters: {
            query: {
                label: string;
                /** @description Also purge forks, and theirs, and forget the memories promoted from any of them. */
                cascade?: boolean;
                /** @description Change nothing, and list what would go and what would remain. */
                dryRun?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Purge every workflow with a label */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "purged": 1
                     *     }
                     */
                    "application/json": components["schemas"]["Purged"];
                };
            };
        };
    };
    getWorkflow: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Sum up a workflow */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "wf-001",
                     *       "seq": 4,
                     *       "status": "running",
                     *       "goal": "Explain the tides",
                     *       "labels": [
                     *         "demo"
                     *       ],
                     *       "creator": "lead",
                     *       "createdAt": "2030-01-31T12:00:00.000Z",
                     *       "updatedAt": "2030-01-31T12:00:05.000Z",
                     *       "specVersion": 1,
                     *       "progress": {
                     *         "total": 3,
                     *         "blocked": 1,
                     *         "ready": 0,
                     *         "running": 1,
                     *         "completed": 1,
                     *         "failed": 0,
                     *         "cancelled": 0,
                     *         "stale": 0
                     *       },
                     *       "steps": 2,
                     *       "budgets": [],
                     *       "needsAttention": false,
                     *       "attention": []
                     *     }
                     */
                    "application/json": components["schemas"]["Workflow"];
                };
            };
        };
    };
    purgeWorkflow: {
        parameters: {
            query?: {
                /** @description Also purge forks, and theirs, and forget the memories promoted from any of them. */
                cascade?: boolean;
                /** @description Change nothing, and list what would go and what would remain. */
                dryRun?: boolean;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Purge a workflow with all its history */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "purged": 1
                     *     }
                     */
                    "application/json": components["schemas"]["Purged"];
                };
            };
        };
    };
    setWorkflowStatus: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "status": "completed",
                 *       "outcome": "Report delivered"
                 *     }
                 */
                "application/json": components["schemas"]["SetWorkflowStatusRequest"];
            };
        };
        responses: {
            /** @description Set a workflow's status */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": "completed",
                     *       "seq": 9
                     *     }
                     */
                    "application/json": components["schemas"]["SetWorkflowStatusReply"];
                };
            };
        };
    };
    getSpec: {
        parameters: {
            query?: {
                /** @description Answer as of this `seq`. */
                at?: number;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Read a workflow's spec */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "goal": "Explain the tides",
                     *       "agents": {
                     *         "lead": {
                     *           "roles": [
                     *             "coordinator"
                     *           ]
                     *         },
                     *         "researcher_*": {
                     *           "roles": [
                     *             "researcher"
                     *           ]
                     *         }
                     *       },
                     *       "fields": {
                     *         "findings": {
                     *           "write": [
                     *             "role:researcher"
                     *           ],
                     *           "read": [
                     *             "*"
                     *           ],
                     *           "reducer": "union"
                     *         }
                     *       },
                     *       "version": 1
                     *     }
                     */
                    "application/json": components["schemas"]["VersionedSpec"];
                };
            };
        };
    };
    putSpec: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "goal": "Explain the tides",
                 *       "agents": {
                 *         "lead": {
                 *           "roles": [
                 *             "coordinator"
                 *           ]
                 *         },
                 *         "researcher_*": {
                 *           "roles": [
                 *             "researcher"
                 *           ]
                 *         }
                 *       },
                 *       "fields": {
                 *         "findings": {
                 *           "write": [
                 *             "role:researcher"
                 *           ],
                 *           "read": [
                 *             "*"
                 *           ],
                 *           "reducer": "union"
                 *         }
                 *       },
                 *       "ifVersion": 1
                 *     }
                 */
                "application/json": components["schemas"]["PutSpecRequest"];
                /**
                 * @example {
                 *       "goal": "Explain the tides",
                 *       "agents": {
                 *         "lead": {
                 *           "roles": [
                 *             "coordinator"
                 *           ]
                 *         },
                 *         "researcher_*": {
                 *           "roles": [
                 *             "researcher"
                 *           ]
                 *         }
                 *       },
                 *       "fields": {
                 *         "findings": {
                 *           "write": [
                 *             "role:researcher"
                 *           ],
                 *           "read": [
                 *             "*"
                 *           ],
                 *           "reducer": "union"
                 *         }
                 *       },
                 *       "ifVersion": 1
                 *     }
                 */
                "application/yaml": components["schemas"]["PutSpecRequest"];
            };
        };
        responses: {
            /** @description Replace a workflow's spec */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "version": 5,
                     *       "seq": 5
                     *     }
                     */
                    "application/json": components["schemas"]["SpecWritten"];
                };
            };
        };
    };
    getRights: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Read your roles in a workflow, and what they let you do */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "agent": "lead",
                     *       "roles": [
                     *         "coordinator"
                     *       ],
                     *       "coordinator": true,
                     *       "creator": true,
                     *       "taskManager": true
                     *     }
                     */
                    "application/json": components["schemas"]["Rights"];
                };
            };
        };
    };
    getAccessTable: {
        parameters: {
            query?: {
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List what each member may do at each field pattern */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "patterns": [
                     *         {
                     *           "pattern": "agents/{agent}/**",
                     *           "reducer": "replace",
                     *           "onConflict": "reject"
                     *         }
                     *       ],
                     *       "items": [
                     *         {
                     *           "agent": "writer",
                     *           "member": true,
                     *           "roles": [],
                     *           "access": [
                     *             {
                     *               "read": [
                     *                 "own"
                     *               ],
                     *               "write": [
                     *                 "own"
                     *               ],
                     *               "propose": [],
                     *               "redacted": false
                     *             }
                     *           ]
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["AccessTable"];
                };
            };
        };
    };
    getFieldRule: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /**
                 * @description A slash-separated field path.
                 * @example shared/plan
                 */
                path: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Read the rule in force at a path: who reads it, and who writes it */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "pattern": "agents/{agent}/**",
                     *       "reducer": "replace",
                     *       "onConflict": "reject",
                     *       "read": [
                     *         "writer",
                     *         "role:coordinator"
                     *       ],
                     *       "write": [
                     *         "writer"
                     *       ],
                     *       "propose": []
                     *     }
                     */
                    "application/json": components["schemas"]["RuleInForce"];
                };
            };
        };
    };
    listPurges: {
        parameters: {
            query?: {
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List the project's purged workflows, each with its last audit hash */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "wf-001",
                     *           "seq": 9,
                     *           "hash": "9f2c…",
                     *           "agent": "admin",
                     *           "at": "2030-01-31T12:00:00.000Z"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["PurgePage"];
                };
            };
        };
    };
    getTemplate: {
        parameters: {
            query?: {
                /** @description The latest by default. */
                version?: number;
            };
            header?: never;
            path: {
                /** @description The template's name. */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Read a version of a template */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "name": "research",
                     *       "version": 2,
                     *       "createdAt": "2030-01-31T12:00:00.000Z",
                     *       "createdBy": "admin",
                     *       "spec": {
                     *         "goal": "Explain the tides",
                     *         "agents": {
                     *           "lead": {
                     *             "roles": [
                     *               "coordinator"
                     *             ]
                     *           },
                     *           "researcher_*": {
                     *             "roles": [
                     *               "researcher"
                     *             ]
                     *           }
                     *         },
                     *         "fields": {
                     *           "findings": {
                     *             "write": [
                     *               "role:researcher"
                     *             ],
                     *             "read": [
                     *               "*"
                     *             ],
                     *             "reducer": "union"
                     *           }
                     *         }
                     *       },
                     *       "migration": [
                     *         {
                     *           "pattern": "notes",
                     *           "moveTo": "findings"
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["Template"];
                };
            };
        };
    };
    putTemplate: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The template's name. */
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "spec": {
                 *         "goal": "Explain the tides",
                 *         "agents": {
                 *           "lead": {
                 *             "roles": [
                 *               "coordinator"
                 *             ]
                 *           },
                 *           "researcher_*": {
                 *             "roles": [
                 *               "researcher"
                 *             ]
                 *           }
                 *         },
                 *         "fields": {
                 *           "findings": {
                 *             "write": [
                 *               "role:researcher"
                 *             ],
                 *             "read": [
                 *               "*"
                 *             ],
                 *             "reducer": "union"
                 *           }
                 *         }
                 *       },
                 *       "migration": [
                 *         {
                 *           "pattern": "notes",
                 *           "moveTo": "findings"
                 *         }
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["PutTemplateRequest"];
                /**
                 * @example {
                 *       "spec": {
                 *         "goal": "Explain the tides",
                 *         "agents": {
                 *           "lead": {
                 *             "roles": [
                 *               "coordinator"
                 *             ]
                 *           },
                 *           "researcher_*": {
                 *             "roles": [
                 *               "researcher"
                 *             ]
                 *           }
                 *         },
                 *         "fields": {
                 *           "findings": {
                 *             "write": [
                 *               "role:researcher"
                 *             ],
                 *             "read": [
                 *               "*"
                 *             ],
                 *             "reducer": "union"
                 *           }
                 *         }
                 *       },
                 *       "migration": [
                 *         {
                 *           "pattern": "notes",
                 *           "moveTo": "findings"
                 *         }
                 *       ]
                 *     }
                 */
                "application/yaml": components["schemas"]["PutTemplateRequest"];
            };
        };
        responses: {
            /** @description Add a version of a template */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "name": "research",
                     *       "version": 2
                     *     }
                     */
                    "application/json": components["schemas"]["TemplateWritten"];
                };
            };
        };
    };
    listTemplates: {
        parameters: {
            query?: {
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List the project's templates, each with its latest version */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "name": "research",
                     *           "version": 2,
                     *           "createdAt": "2030-01-31T12:00:00.000Z",
                     *           "createdBy": "admin"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["TemplatePage"];
                };
            };
        };
    };
    migrateWorkflow: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "templateVersion": 2,
                 *       "dryRun": true
                 *     }
                 */
                "application/json": components["schemas"]["MigrateWorkflowRequest"];
            };
        };
        responses: {
            /** @description Move a workflow to a later version of its template */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "template": "research",
                     *       "from": 1,
                     *       "templateVersion": 2,
                     *       "changed": 1,
                     *       "staleTasks": [],
                     *       "staleApprovals": [],
                     *       "expiredProposals": [],
                     *       "keptEdits": [
                     *         "maxSteps"
                     *       ],
                     *       "replacedEdits": [],
                     *       "widens": [
                     *         {
                     *           "path": "notes",
                     *           "movedTo": "findings",
                     *           "agents": [
                     *             "researcher_*"
                     *           ]
                     *         }
                     *       ],
                     *       "newMembers": [],
                     *       "seq": 9
                     *     }
                     */
                    "application/json": components["schemas"]["MigrateWorkflowReply"];
                };
            };
        };
    };
    migrateWorkflows: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The template's name. */
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "templateVersion": 2,
                 *       "dryRun": true
                 *     }
                 */
                "application/json": components["schemas"]["MigrateWorkflowsRequest"];
            };
        };
        responses: {
            /** @description Start a job that migrates every open workflow of a template */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "job": "job_5d1c7e0b9a3f2c4e61"
                     *     }
                     */
                    "application/json": components["schemas"]["StartedJob"];
                };
            };
        };
    };
    getJob: {
        parameters: {
            query?: {
                /** @description The previous page's `next`. */
                after?: string;
            };
            header?: never;
            path: {
                job: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Read how far a migration of many workflows has come */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "job": "job_5d1c7e0b9a3f2c4e61",
                     *       "status": "done",
                     *       "template": "research",
                     *       "templateVersion": 2,
                     *       "dryRun": false,
                     *       "migrated": 41,
                     *       "refusedCount": 1,
                     *       "refused": [
                     *         {
                     *           "workflow": "wf-007",
                     *           "code": "schema_violation",
                     *           "detail": "Nothing changed: …",
                     *           "paths": [
                     *             "findings"
                     *           ]
                     *         }
                     *       ],
                     *       "affected": [
                     *         {
                     *           "workflow": "wf-012",
                     *           "staleTasks": [
                     *             "write"
                     *           ]
                     *         }
                     *       ],
                     *       "next": null,
                     *       "createdAt": "2030-01-31T12:00:00.000Z"
                     *     }
                     */
                    "application/json": components["schemas"]["MigrationJob"];
                };
            };
        };
    };
    listProjectTasks: {
        parameters: {
            query?: {
                status?: "blocked" | "ready" | "running" | "completed" | "failed" | "cancelled";
                /** @description Only tasks with this id. */
                task?: string;
                label?: string;
                template?: string;
                /** @description Of any template, unless `template` names one. */
                templateVersion?: number;
                /** @description Finished at or after this time. An unfinished task counts by its last change. */
                since?: string;
                /** @description As `since`, but before this time. */
                until?: string;
                /** @description False leaves out inputs, results, errors and blockers. */
                details?: boolean;
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List the tasks of all your workflows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "workflow": "wf-001",
                     *           "id": "research",
                     *           "title": "Find three sources",
                     *           "status": "ready",
                     *           "version": 2,
                     *           "priority": 0,
                     *           "assignee": [
                     *             "role:researcher"
                     *           ],
                     *           "dependsOn": [],
                     *           "holder": null,
                     *           "attempt": 0,
                     *           "failures": 0,
                     *           "maxAttempts": 3,
                     *           "errorCount": 0,
                     *           "stale": false,
                     *           "escalated": false,
                     *           "createdBy": "lead",
                     *           "createdAt": "2030-01-31T12:00:00.000Z",
                     *           "updatedAt": "2030-01-31T12:00:00.000Z",
                     *           "inputs": [
                     *             "shared/plan"
                     *           ],
                     *           "when": [],
                     *           "onDependencyFailure": "block",
                     *           "retryDelaySeconds": 0,
                     *           "blockers": [],
                     *           "staleBecause": [],
                     *           "result": null,
                     *           "errors": []
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["ProjectTaskPage"];
                };
            };
        };
    };
    listStats: {
        parameters: {
            query?: {
                /** @description A row for each `template`, `task`, `agent`, or value of `label:KEY`. One row for all by default. */
                by?: string;
                /** @description Also a row for each hour or day, counted from `since`, or else in UTC. */
                interval?: "hour" | "day";
                status?: "running" | "paused" | "completed" | "failed" | "cancelled" | "archived";
                /** @description `neverRunnable` finds those that a failed task has stopped. */
                pausedBy?: "maxSteps" | "deadline" | "stallAfterSteps" | "neverRunnable" | "budget";
                label?: string;
                template?: string;
                /** @description Of any template, unless `template` names one. */
                templateVersion?: number;
                /** @description Created at or after this time. */
                since?: string;
                /** @description Created before this time. */
                until?: string;
                /** @description Text to find in the id, goal or labels, in any case. */
                search?: string;
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Sum up the outcomes, costs and durations of your workflows */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "key": "refund",
                     *           "workflows": {
                     *             "completed": 18,
                     *             "failed": 2
                     *           },
                     *           "tasks": {
                     *             "completed": 56,
                     *             "failed": 2,
                     *             "blocked": 2
                     *           },
                     *           "spent": {
                     *             "usd": 4.75
                     *           },
                     *           "durationSeconds": {
                     *             "p50": 42.5,
                     *             "p95": 310
                     *           }
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["StatsPage"];
                };
            };
        };
    };
    listAttention: {
        parameters: {
            query?: {
                workflow?: string;
                kind?: "approval" | "proposal" | "handoff" | "question" | "effect";
                /** @description For an admin: what waits for anyone. */
                all?: boolean;
                /** @description If there is nothing yet, how long to wait for something. At most 300 seconds are waited. */
                waitSeconds?: number;
                /** @description An earlier reply's `digest`. `waitSeconds` then waits for any change, and not for a first item. */
                changedFrom?: string;
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List the approvals, questions, doubtful effects, proposals and handoffs that wait for you, oldest first */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "kind": "approval",
                     *           "workflow": "wf-001",
                     *           "id": "publish",
                     *           "from": "writer",
                     *           "title": "Publish the report",
                     *           "since": "2030-01-31T12:00:00.000Z"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["AttentionPage"];
                };
            };
        };
    };
    getField: {
        parameters: {
            query?: {
                /** @description Answer as of this `seq`. */
                at?: number;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /**
                 * @description A slash-separated field path.
                 * @example shared/plan
                 */
                path: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Read a field */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "path": "shared/plan",
                     *       "value": {
                     *         "steps": 3
                     *       },
                     *       "version": 4,
                     *       "updatedBy": "lead",
                     *       "updatedAt": "2030-01-31T12:00:00.000Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Field"];
                };
            };
        };
    };
    putField: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /**
                 * @description A slash-separated field path.
                 * @example shared/plan
                 */
                path: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "value": {
                 *         "steps": 3
                 *       },
                 *       "ifVersion": 0,
                 *       "reason": "First draft"
                 *     }
                 */
                "application/json": components["schemas"]["WriteFieldRequest"];
            };
        };
        responses: {
            /** @description Set a field */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "path": "shared/plan",
                     *       "version": 4,
                     *       "seq": 4
                     *     }
                     */
                    "application/json": components["schemas"]["FieldWritten"];
                };
            };
        };
    };
    writeField: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /**
                 * @description A slash-separated field path.
                 * @example shared/plan
                 */
                path: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "value": {
                 *         "steps": 3
                 *       },
                 *       "ifVersion": 0,
                 *       "reason": "First draft"
                 *     }
                 */
                "application/json": components["schemas"]["WriteFieldRequest"];
            };
        };
        responses: {
            /** @description Feed a value to a field's reducer */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "path": "shared/plan",
                     *       "version": 4,
                     *       "seq": 4
                     *     }
                     */
                    "application/json": components["schemas"]["FieldWritten"];
                };
            };
        };
    };
    deleteField: {
        parameters: {
            query?: {
                ifVersion?: number;
                /** @description Why, for whoever reads the audit log. */
                reason?: string;
                correlationId?: string;
                /** @description The receipt of the context view that the agent acted on. */
                receipt?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /**
                 * @description A slash-separated field path.
                 * @example shared/plan
                 */
                path: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Delete a field */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "path": "shared/plan",
                     *       "version": 4,
                     *       "seq": 4
                     *     }
                     */
                    "application/json": components["schemas"]["FieldWritten"];
                };
            };
        };
    };
    patchField: {
        parameters: {
            query?: {
                ifVersion?: number;
                /** @description Why, for whoever reads the audit log. */
                reason?: string;
                correlationId?: string;
                /** @description The receipt of the context view that the agent acted on. */
                receipt?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /**
                 * @description A slash-separated field path.
                 * @example shared/plan
                 */
                path: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example [
                 *       {
                 *         "op": "replace",
                 *         "path": "/steps",
                 *         "value": 4
                 *       }
                 *     ]
                 */
                "application/json-patch+json": components["schemas"]["Patch"];
                /**
                 * @example [
                 *       {
                 *         "op": "replace",
                 *         "path": "/steps",
                 *         "value": 4
                 *       }
                 *     ]
                 */
                "application/merge-patch+json": components["schemas"]["Patch"];
            };
        };
        responses: {
            /** @description Patch a field */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "path": "shared/plan",
                     *       "version": 4,
                     *       "seq": 4
                     *     }
                     */
                    "application/json": components["schemas"]["FieldWritten"];
                };
            };
        };
    };
    listFields: {
        parameters: {
            query?: {
                /** @description Whole leading segments of a path. */
                prefix?: string;
                /** @description Text to find in the path, in any case. */
                search?: string;
                /** @description False leaves the values out. */
                values?: boolean;
                /** @description Answer as of this `seq`. */
                at?: number;
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List the fields that you may read, by path */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "path": "shared/plan",
                     *           "value": {
                     *             "steps": 3
                     *           },
                     *           "version": 4,
                     *           "updatedBy": "lead",
                     *           "updatedAt": "2030-01-31T12:00:00.000Z"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["FieldPage"];
                };
            };
        };
    };
    getState: {
        parameters: {
            query?: {
                /** @description Whole leading segments of a path. */
                prefix?: string;
                /** @description Answer as of this `seq`. */
                at?: number;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Read every field that you may, as one consistent snapshot */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "seq": 4,
                     *       "fields": {
                     *         "shared/plan": {
                     *           "steps": 3
                     *         }
                     *       },
                     *       "versions": {
                     *         "shared/plan": 4
                     *       }
                     *     }
                     */
                    "application/json": components["schemas"]["State"];
                };
            };
        };
    };
    listHistory: {
        parameters: {
            query?: {
                /** @description Answer as of this `seq`. */
                at?: number;
                /** @description `asc`, oldest first, is the default. */
                order?: "asc" | "desc";
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /**
                 * @description A slash-separated field path.
                 * @example shared/plan
                 */
                path: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List a field's versions */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "version": 4,
                     *           "agent": "lead",
                     *           "at": "2030-01-31T12:00:00.000Z",
                     *           "reason": "First draft",
                     *           "op": "write",
                     *           "value": {
                     *             "steps": 3
                     *           }
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["HistoryPage"];
                };
            };
        };
    };
    listItems: {
        parameters: {
            query?: {
                /** @description Answer as of this `seq`. */
                at?: number;
                /** @description `asc`, oldest first, is the default. */
                order?: "asc" | "desc";
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /**
                 * @description A slash-separated field path.
                 * @example shared/plan
                 */
                path: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List the items of a list field, each with its author */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "value": "Tides follow the moon",
                     *           "agent": "researcher_a",
                     *           "seq": 2,
                     *           "at": "2030-01-31T12:00:00.000Z"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["ItemPage"];
                };
            };
        };
    };
    commit: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "ops": [
                 *         {
                 *           "op": "write",
                 *           "path": "shared/all_findings",
                 *           "value": [
                 *             "Tides follow the moon"
                 *           ],
                 *           "ifVersion": 0
                 *         }
                 *       ],
                 *       "reads": {
                 *         "agents/researcher_a/findings": 2
                 *       },
                 *       "reason": "Merge the findings"
                 *     }
                 */
                "application/json": components["schemas"]["CommitRequest"];
            };
        };
        responses: {
            /** @description Apply operations as one atomic commit */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "seq": 4,
                     *       "results": [
                     *         {
                     *           "path": "shared/all_findings",
                     *           "version": 4
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["Commit"];
                };
            };
        };
    };
    listAudit: {
        parameters: {
            query?: {
                /** @description Only entries after this `seq`; `now` stands for the latest. By default, from the first entry. */
                after?: number | "now";
                /** @description Only commits that changed a readable field at or under this path. */
                prefix?: string;
                /** @description Only entries before this `seq`. */
                before?: number;
                since?: string;
                agent?: string;
                /** @description A field path, or `artifact:NAME`. */
                path?: string;
                task?: string;
                correlationId?: string;
                /** @description If there is nothing yet, how long to wait for something. At most 300 seconds are waited. */
                waitSeconds?: number;
                /** @description `asc`, oldest first, is the default. */
                order?: "asc" | "desc";
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List a workflow's commits, as you may see them */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "seq": 4,
                     *           "agent": "lead",
                     *           "at": "2030-01-31T12:00:00.000Z",
                     *           "reason": "First draft",
                     *           "correlationId": null,
                     *           "ops": [
                     *             {
                     *               "op": "write",
                     *               "path": "shared/plan",
                     *               "value": {
                     *                 "steps": 3
                     *               }
                     *             }
                     *           ],
                     *           "hash": "9f2c6a0d41b7e8533c1f0aa97d6e24b58c03f1d2e7a94b6c5d80e1f23a4b5c6d"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["AuditPage"];
                };
            };
        };
    };
    verifyAudit: {
        parameters: {
            query?: {
                /** @description With `hash`: a head that you noted earlier. */
                seq?: number;
                hash?: string;
                /** @description Also reads every artifact's bytes, and checks their hashes. */
                artifacts?: boolean;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Verify the audit log, history and current state */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "ok": true,
                     *       "seq": 4,
                     *       "hash": "9f2c6a0d41b7e8533c1f0aa97d6e24b58c03f1d2e7a94b6c5d80e1f23a4b5c6d"
                     *     }
                     */
                    "application/json": components["schemas"]["Verdict"];
                };
            };
        };
    };
    listRefusals: {
        parameters: {
            query?: {
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List the latest refused attempts, oldest first */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "agent": "researcher_b",
                     *           "at": "2030-01-31T12:00:00.000Z",
                     *           "seq": 3,
                     *           "code": "forbidden",
                     *           "detail": "\"researcher_b\" may not write \"agents/researcher_a/findings\". Allowed: researcher_a.",
                     *           "path": "agents/researcher_a/findings",
                     *           "requestId": "Zk3pQ1x9LmA2"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["RefusalPage"];
                };
            };
        };
    };
    listTasks: {
        parameters: {
            query?: {
                status?: "blocked" | "ready" | "running" | "completed" | "failed" | "cancelled";
                parent?: string;
                holder?: string;
                /** @description A selector, as it stands in the task's `assignee`. */
                assignee?: string;
                stale?: boolean;
                escalated?: boolean;
                /** @description Only the task with this id. Repeat it for several. */
                task?: string[];
                /** @description Text to find in the id, title or holder, in any case. */
                search?: string;
                /** @description False leaves out inputs, results, errors and the like, and keeps what a graph needs. */
                details?: boolean;
                /** @description Answer as of this `seq`. */
                at?: number;
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List tasks, by id */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "research",
                     *           "title": "Find three sources",
                     *           "status": "ready",
                     *           "version": 2,
                     *           "priority": 0,
                     *           "assignee": [
                     *             "role:researcher"
                     *           ],
                     *           "dependsOn": [],
                     *           "holder": null,
                     *           "attempt": 0,
                     *           "failures": 0,
                     *           "maxAttempts": 3,
                     *           "errorCount": 0,
                     *           "stale": false,
                     *           "escalated": false,
                     *           "createdBy": "lead",
                     *           "createdAt": "2030-01-31T12:00:00.000Z",
                     *           "updatedAt": "2030-01-31T12:00:00.000Z",
                     *           "inputs": [
                     *             "shared/plan"
                     *           ],
                     *           "when": [],
                     *           "onDependencyFailure": "block",
                     *           "retryDelaySeconds": 0,
                     *           "blockers": [],
                     *           "staleBecause": [],
                     *           "result": null,
                     *           "errors": []
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["TaskPage"];
                };
            };
        };
    };
    createTask: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "id": "research",
                 *       "title": "Find three sources",
                 *       "assignee": [
                 *         "role:researcher"
                 *       ],
                 *       "inputs": [
                 *         "shared/plan"
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["CreateTaskRequest"];
            };
        };
        responses: {
            /** @description Create a task */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "research",
                     *       "title": "Find three sources",
                     *       "status": "ready",
                     *       "version": 2,
                     *       "priority": 0,
                     *       "assignee": [
                     *         "role:researcher"
                     *       ],
                     *       "dependsOn": [],
                     *       "holder": null,
                     *       "attempt": 0,
                     *       "failures": 0,
                     *       "maxAttempts": 3,
                     *       "errorCount": 0,
                     *       "stale": false,
                     *       "escalated": false,
                     *       "createdBy": "lead",
                     *       "createdAt": "2030-01-31T12:00:00.000Z",
                     *       "updatedAt": "2030-01-31T12:00:00.000Z",
                     *       "inputs": [
                     *         "shared/plan"
                     *       ],
                     *       "when": [],
                     *       "onDependencyFailure": "block",
                     *       "retryDelaySeconds": 0,
                     *       "blockers": [],
                     *       "staleBecause": [],
                     *       "result": null,
                     *       "errors": [],
                     *       "seq": 2
                     *     }
                     */
                    "application/json": components["schemas"]["CreateTaskReply"];
                };
            };
        };
    };
    getTask: {
        parameters: {
            query?: {
                /** @description Answer as of this `seq`. */
                at?: number;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /** @description The task's id. */
                task: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Read a task */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "research",
                     *       "title": "Find three sources",
                     *       "status": "ready",
                     *       "version": 2,
                     *       "priority": 0,
                     *       "assignee": [
                     *         "role:researcher"
                     *       ],
                     *       "dependsOn": [],
                     *       "holder": null,
                     *       "attempt": 0,
                     *       "failures": 0,
                     *       "maxAttempts": 3,
                     *       "errorCount": 0,
                     *       "stale": false,
                     *       "escalated": false,
                     *       "createdBy": "lead",
                     *       "createdAt": "2030-01-31T12:00:00.000Z",
                     *       "updatedAt": "2030-01-31T12:00:00.000Z",
                     *       "inputs": [
                     *         "shared/plan"
                     *       ],
                     *       "when": [],
                     *       "onDependencyFailure": "block",
                     *       "retryDelaySeconds": 0,
                     *       "blockers": [],
                     *       "staleBecause": [],
                     *       "result": null,
                     *       "errors": []
                     *     }
                     */
                    "application/json": components["schemas"]["Task"];
                };
            };
        };
    };
    editTask: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /** @description The task's id. */
                task: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "priority": 5,
                 *       "dependsOn": []
                 *     }
                 */
                "application/json": components["schemas"]["EditTaskRequest"];
            };
        };
        responses: {
            /** @description Replan a task */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "research",
                     *       "title": "Find three sources",
                     *       "status": "ready",
                     *       "version": 2,
                     *       "priority": 5,
                     *       "assignee": [
                     *         "role:researcher"
                     *       ],
                     *       "dependsOn": [],
                     *       "holder": null,
                     *       "attempt": 0,
                     *       "failures": 0,
                     *       "maxAttempts": 3,
                     *       "errorCount": 0,
                     *       "stale": false,
                     *       "escalated": false,
                     *       "createdBy": "lead",
                     *       "createdAt": "2030-01-31T12:00:00.000Z",
                     *       "updatedAt": "2030-01-31T12:00:00.000Z",
                     *       "inputs": [
                     *         "shared/plan"
                     *       ],
                     *       "when": [],
                     *       "onDependencyFailure": "block",
                     *       "retryDelaySeconds": 0,
                     *       "blockers": [],
                     *       "staleBecause": [],
                     *       "result": null,
                     *       "errors": [],
                     *       "seq": 2
                     *     }
                     */
                    "application/json": components["schemas"]["EditTaskReply"];
                };
            };
        };
    };
    listTaskErrors: {
        parameters: {
            query?: {
                /** @description Answer as of this `seq`. */
                at?: number;
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /** @description The task's id. */
                task: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List every error of a task, oldest first */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "attempt": 1,
                     *           "agent": "researcher_a",
                     *           "cause": "failed",
                     *           "retryable": true,
                     *           "message": "Timed out",
                     *           "seq": 4,
                     *           "at": "2030-01-31T12:00:00.000Z"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["TaskErrorPage"];
                };
            };
        };
    };
    cancelTask: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                task: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "reason": "No longer needed"
                 *     }
                 */
                "application/json": components["schemas"]["CancelTaskRequest"];
            };
        };
        responses: {
            /** @description Cancel a task */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "research",
                     *       "title": "Find three sources",
                     *       "status": "cancelled",
                     *       "version": 2,
                     *       "priority": 0,
                     *       "assignee": [
                     *         "role:researcher"
                     *       ],
                     *       "dependsOn": [],
                     *       "holder": null,
                     *       "attempt": 0,
                     *       "failures": 0,
                     *       "maxAttempts": 3,
                     *       "errorCount": 0,
                     *       "stale": false,
                     *       "escalated": false,
                     *       "createdBy": "lead",
                     *       "createdAt": "2030-01-31T12:00:00.000Z",
                     *       "updatedAt": "2030-01-31T12:00:00.000Z",
                     *       "inputs": [
                     *         "shared/plan"
                     *       ],
                     *       "when": [],
                     *       "onDependencyFailure": "block",
                     *       "retryDelaySeconds": 0,
                     *       "blockers": [],
                     *       "staleBecause": [],
                     *       "result": null,
                     *       "errors": [],
                     *       "seq": 2
                     *     }
                     */
                    "application/json": components["schemas"]["CancelTaskReply"];
                };
            };
        };
    };
    reopenTask: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                task: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "feedback": "Cite primary sources"
                 *     }
                 */
                "application/json": components["schemas"]["ReopenTaskRequest"];
            };
        };
        responses: {
            /** @description Reopen a finished task */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "research",
                     *       "title": "Find three sources",
                     *       "status": "ready",
                     *       "version": 2,
                     *       "priority": 0,
                     *       "assignee": [
                     *         "role:researcher"
                     *       ],
                     *       "dependsOn": [],
                     *       "holder": null,
                     *       "attempt": 0,
                     *       "failures": 0,
                     *       "maxAttempts": 3,
                     *       "errorCount": 0,
                     *       "stale": false,
                     *       "escalated": false,
                     *       "createdBy": "lead",
                     *       "createdAt": "2030-01-31T12:00:00.000Z",
                     *       "updatedAt": "2030-01-31T12:00:00.000Z",
                     *       "inputs": [
                     *         "shared/plan"
                     *       ],
                     *       "when": [],
                     *       "onDependencyFailure": "block",
                     *       "retryDelaySeconds": 0,
                     *       "blockers": [],
                     *       "staleBecause": [],
                     *       "result": null,
                     *       "errors": [],
                     *       "feedback": "Cite primary sources",
                     *       "seq": 2
                     *     }
                     */
                    "application/json": components["schemas"]["ReopenTaskReply"];
                };
            };
        };
    };
    claimNextTask: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "leaseSeconds": 60,
                 *       "waitSeconds": 30
                 *     }
                 */
                "application/json": components["schemas"]["ClaimNextRequest"];
            };
        };
        responses: {
            /** @description Claim your best ready task, in any workflow */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "task": {
                     *         "id": "research",
                     *         "title": "Find three sources",
                     *         "status": "running",
                     *         "version": 2,
                     *         "priority": 0,
                     *         "assignee": [
                     *           "role:researcher"
                     *         ],
                     *         "dependsOn": [],
                     *         "holder": "researcher_a",
                     *         "attempt": 1,
                     *         "failures": 0,
                     *         "maxAttempts": 3,
                     *         "errorCount": 0,
                     *         "stale": false,
                     *         "escalated": false,
                     *         "createdBy": "lead",
                     *         "createdAt": "2030-01-31T12:00:00.000Z",
                     *         "updatedAt": "2030-01-31T12:00:00.000Z",
                     *         "inputs": [
                     *           "shared/plan"
                     *         ],
                     *         "when": [],
                     *         "onDependencyFailure": "block",
                     *         "retryDelaySeconds": 0,
                     *         "blockers": [],
                     *         "staleBecause": [],
                     *         "result": null,
                     *         "errors": []
                     *       },
                     *       "lease": {
                     *         "token": "cmVzZWFyY2g.Zm9yIGV4YW1wbGUgb25seQ",
                     *         "fence": 3,
                     *         "expiresAt": "2030-01-31T12:01:00.000Z"
                     *       },
                     *       "inputs": {
                     *         "shared/plan": {
                     *           "value": {
                     *             "steps": 3
                     *           },
                     *           "version": 1
                     *         }
                     *       },
                     *       "dependencies": {},
                     *       "answers": {},
                     *       "effects": [],
                     *       "locks": [],
                     *       "seq": 3,
                     *       "workflow": "wf-001",
                     *       "agent": "researcher_a"
                     *     }
                     */
                    "application/json": components["schemas"]["ClaimNextReply"];
                };
            };
            /** @description No task was ready in time. If `workflow` is paused or closed, `Stateboard-Workflow-Status` says which. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    claimTask: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                task: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "leaseSeconds": 60
                 *     }
                 */
                "application/json": components["schemas"]["ClaimTaskRequest"];
            };
        };
        responses: {
            /** @description Claim a task */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "task": {
                     *         "id": "research",
                     *         "title": "Find three sources",
                     *         "status": "running",
                     *         "version": 2,
                     *         "priority": 0,
                     *         "assignee": [
                     *           "role:researcher"
                     *         ],
                     *         "dependsOn": [],
                     *         "holder": "researcher_a",
                     *         "attempt": 1,
                     *         "failures": 0,
                     *         "maxAttempts": 3,
                     *         "errorCount": 0,
                     *         "stale": false,
                     *         "escalated": false,
                     *         "createdBy": "lead",
                     *         "createdAt": "2030-01-31T12:00:00.000Z",
                     *         "updatedAt": "2030-01-31T12:00:00.000Z",
                     *         "inputs": [
                     *           "shared/plan"
                     *         ],
                     *         "when": [],
                     *         "onDependencyFailure": "block",
                     *         "retryDelaySeconds": 0,
                     *         "blockers": [],
                     *         "staleBecause": [],
                     *         "result": null,
                     *         "errors": []
                     *       },
                     *       "lease": {
                     *         "token": "cmVzZWFyY2g.Zm9yIGV4YW1wbGUgb25seQ",
                     *         "fence": 3,
                     *         "expiresAt": "2030-01-31T12:01:00.000Z"
                     *       },
                     *       "inputs": {
                     *         "shared/plan": {
                     *           "value": {
                     *             "steps": 3
                     *           },
                     *           "version": 1
                     *         }
                     *       },
                     *       "dependencies": {},
                     *       "answers": {},
                     *       "effects": [],
                     *       "locks": [],
                     *       "seq": 3
                     *     }
                     */
                    "application/json": components["schemas"]["ClaimTaskReply"];
                };
            };
        };
    };
    heartbeatTask: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                task: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "token": "cmVzZWFyY2g.Zm9yIGV4YW1wbGUgb25seQ"
                 *     }
                 */
                "application/json": components["schemas"]["HeartbeatTaskRequest"];
            };
        };
        responses: {
            /** @description Extend a lease */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "lease": {
                     *         "fence": 3,
                     *         "expiresAt": "2030-01-31T12:01:00.000Z"
                     *       },
                     *       "leaseSeconds": 60,
                     *       "stale": false,
                     *       "seq": 3
                     *     }
                     */
                    "application/json": components["schemas"]["HeartbeatTaskReply"];
                };
            };
        };
    };
    completeTask: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                task: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "token": "cmVzZWFyY2g.Zm9yIGV4YW1wbGUgb25seQ",
                 *       "result": {
                 *         "sources": 3
                 *       },
                 *       "ops": [
                 *         {
                 *           "op": "write",
                 *           "path": "findings",
                 *           "value": [
                 *             "Tides follow the moon"
                 *           ]
                 *         }
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["CompleteTaskRequest"];
            };
        };
        responses: {
            /** @description Complete a task, and write its outputs */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "research",
                     *       "title": "Find three sources",
                     *       "status": "completed",
                     *       "version": 2,
                     *       "priority": 0,
                     *       "assignee": [
                     *         "role:researcher"
                     *       ],
                     *       "dependsOn": [],
                     *       "holder": null,
                     *       "attempt": 0,
                     *       "failures": 0,
                     *       "maxAttempts": 3,
                     *       "errorCount": 0,
                     *       "stale": false,
                     *       "escalated": false,
                     *       "createdBy": "lead",
                     *       "createdAt": "2030-01-31T12:00:00.000Z",
                     *       "updatedAt": "2030-01-31T12:00:00.000Z",
                     *       "inputs": [
                     *         "shared/plan"
                     *       ],
                     *       "when": [],
                     *       "onDependencyFailure": "block",
                     *       "retryDelaySeconds": 0,
                     *       "blockers": [],
                     *       "staleBecause": [],
                     *       "result": {
                     *         "sources": 3
                     *       },
                     *       "errors": [],
                     *       "results": [
                     *         {
                     *           "path": "findings",
                     *           "version": 2
                     *         }
                     *       ],
                     *       "seq": 2
                     *     }
                     */
                    "application/json": components["schemas"]["CompleteTaskReply"];
                };
            };
        };
    };
    failTask: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                task: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "token": "cmVzZWFyY2g.Zm9yIGV4YW1wbGUgb25seQ",
                 *       "error": {
                 *         "message": "Timed out",
                 *         "tried": "The public search API"
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["FailTaskRequest"];
            };
        };
        responses: {
            /** @description Report a failed attempt */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "research",
                     *       "title": "Find three sources",
                     *       "status": "ready",
                     *       "version": 2,
                     *       "priority": 0,
                     *       "assignee": [
                     *         "role:researcher"
                     *       ],
                     *       "dependsOn": [],
                     *       "holder": null,
                     *       "attempt": 1,
                     *       "failures": 0,
                     *       "maxAttempts": 3,
                     *       "errorCount": 1,
                     *       "stale": false,
                     *       "escalated": false,
                     *       "createdBy": "lead",
                     *       "createdAt": "2030-01-31T12:00:00.000Z",
                     *       "updatedAt": "2030-01-31T12:00:00.000Z",
                     *       "inputs": [
                     *         "shared/plan"
                     *       ],
                     *       "when": [],
                     *       "onDependencyFailure": "block",
                     *       "retryDelaySeconds": 0,
                     *       "blockers": [],
                     *       "staleBecause": [],
                     *       "result": null,
                     *       "errors": [],
                     *       "seq": 2
                     *     }
                     */
                    "application/json": components["schemas"]["FailTaskReply"];
                };
            };
        };
    };
    releaseTask: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                task: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "token": "cmVzZWFyY2g.Zm9yIGV4YW1wbGUgb25seQ"
                 *     }
                 */
                "application/json": components["schemas"]["ReleaseTaskRequest"];
            };
        };
        responses: {
            /** @description Give a task back */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "research",
                     *       "title": "Find three sources",
                     *       "status": "ready",
                     *       "version": 2,
                     *       "priority": 0,
                     *       "assignee": [
                     *         "role:researcher"
                     *       ],
                     *       "dependsOn": [],
                     *       "holder": null,
                     *       "attempt": 1,
                     *       "failures": 0,
                     *       "maxAttempts": 3,
                     *       "errorCount": 0,
                     *       "stale": false,
                     *       "escalated": false,
                     *       "createdBy": "lead",
                     *       "createdAt": "2030-01-31T12:00:00.000Z",
                     *       "updatedAt": "2030-01-31T12:00:00.000Z",
                     *       "inputs": [
                     *         "shared/plan"
                     *       ],
                     *       "when": [],
                     *       "onDependencyFailure": "block",
                     *       "retryDelaySeconds": 0,
                     *       "blockers": [],
                     *       "staleBecause": [],
                     *       "result": null,
                     *       "errors": [],
                     *       "seq": 2
                     *     }
                     */
                    "application/json": components["schemas"]["ReleaseTaskReply"];
                };
            };
        };
    };
    sendBack: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                task: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "token": "cmVzZWFyY2g.Zm9yIGV4YW1wbGUgb25seQ",
                 *       "to": "draft",
                 *       "feedback": "Cite primary sources"
                 *     }
                 */
                "application/json": components["schemas"]["SendBackRequest"];
            };
        };
        responses: {
            /** @description Send reviewed work back */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "research",
                     *       "title": "Find three sources",
                     *       "status": "blocked",
                     *       "version": 2,
                     *       "priority": 0,
                     *       "assignee": [
                     *         "role:researcher"
                     *       ],
                     *       "dependsOn": [],
                     *       "holder": null,
                     *       "attempt": 0,
                     *       "failures": 0,
                     *       "maxAttempts": 3,
                     *       "errorCount": 0,
                     *       "stale": false,
                     *       "escalated": false,
                     *       "createdBy": "lead",
                     *       "createdAt": "2030-01-31T12:00:00.000Z",
                     *       "updatedAt": "2030-01-31T12:00:00.000Z",
                     *       "inputs": [
                     *         "shared/plan"
                     *       ],
                     *       "when": [],
                     *       "onDependencyFailure": "block",
                     *       "retryDelaySeconds": 0,
                     *       "blockers": [],
                     *       "staleBecause": [],
                     *       "result": null,
                     *       "errors": [],
                     *       "reviews": [
                     *         "draft"
                     *       ],
                     *       "rounds": 1,
                     *       "seq": 2
                     *     }
                     */
                    "application/json": components["schemas"]["SendBackReply"];
                };
            };
        };
    };
    lockResources: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                task: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "token": "cmVzZWFyY2g.Zm9yIGV4YW1wbGUgb25seQ",
                 *       "resources": [
                 *         "src/api/**"
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["LockResourcesRequest"];
            };
        };
        responses: {
            /** @description Lock more resources */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "task": "research",
                     *       "locks": [
                     *         "src/api/**"
                     *       ],
                     *       "seq": 4
                     *     }
                     */
                    "application/json": components["schemas"]["LockResourcesReply"];
                };
            };
        };
    };
    listLocks: {
        parameters: {
            query?: {
                /** @description Answer as of this `seq`. */
                at?: number;
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List the resources that running tasks hold, by task */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "resource": "src/api/**",
                     *           "task": "endpoints",
                     *           "holder": "coder_a"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["LockPage"];
                };
            };
        };
    };
    offerHandoff: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                task: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "token": "cmVzZWFyY2g.Zm9yIGV4YW1wbGUgb25seQ",
                 *       "to": [
                 *         "analyst"
                 *       ],
                 *       "summary": "Two of three sources found",
                 *       "openQuestions": [
                 *         "Is the survey peer reviewed?"
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["OfferHandoffRequest"];
            };
        };
        responses: {
            /** @description Offer a task to another agent */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "research",
                     *       "title": "Find three sources",
                     *       "status": "running",
                     *       "version": 2,
                     *       "priority": 0,
                     *       "assignee": [
                     *         "role:researcher"
                     *       ],
                     *       "dependsOn": [],
                     *       "holder": "researcher_a",
                     *       "attempt": 1,
                     *       "failures": 0,
                     *       "maxAttempts": 3,
                     *       "errorCount": 0,
                     *       "stale": false,
                     *       "escalated": false,
                     *       "createdBy": "lead",
                     *       "createdAt": "2030-01-31T12:00:00.000Z",
                     *       "updatedAt": "2030-01-31T12:00:00.000Z",
                     *       "inputs": [
                     *         "shared/plan"
                     *       ],
                     *       "when": [],
                     *       "onDependencyFailure": "block",
                     *       "retryDelaySeconds": 0,
                     *       "blockers": [],
                     *       "staleBecause": [],
                     *       "result": null,
                     *       "errors": [],
                     *       "handoff": {
                     *         "status": "pending",
                     *         "from": "researcher_a",
                     *         "offeredAt": "2030-01-31T12:00:30.000Z",
                     *         "to": [
                     *           "analyst"
                     *         ],
                     *         "summary": "Two of three sources found",
                     *         "openQuestions": [
                     *           "Is the survey peer reviewed?"
                     *         ]
                     *       },
                     *       "seq": 2
                     *     }
                     */
                    "application/json": components["schemas"]["OfferHandoffReply"];
                };
            };
        };
    };
    acceptHandoff: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                task: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "leaseSeconds": 60
                 *     }
                 */
                "application/json": components["schemas"]["AcceptHandoffRequest"];
            };
        };
        responses: {
            /** @description Accept a handoff */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "task": {
                     *         "id": "research",
                     *         "title": "Find three sources",
                     *         "status": "running",
                     *         "version": 2,
                     *         "priority": 0,
                     *         "assignee": [
                     *           "role:researcher"
                     *         ],
                     *         "dependsOn": [],
                     *         "holder": "researcher_a",
                     *         "attempt": 1,
                     *         "failures": 0,
                     *         "maxAttempts": 3,
                     *         "errorCount": 0,
                     *         "stale": false,
                     *         "escalated": false,
                     *         "createdBy": "lead",
                     *         "createdAt": "2030-01-31T12:00:00.000Z",
                     *         "updatedAt": "2030-01-31T12:00:00.000Z",
                     *         "inputs": [
                     *           "shared/plan"
                     *         ],
                     *         "when": [],
                     *         "onDependencyFailure": "block",
                     *         "retryDelaySeconds": 0,
                     *         "blockers": [],
                     *         "staleBecause": [],
                     *         "result": null,
                     *         "errors": []
                     *       },
                     *       "lease": {
                     *         "token": "cmVzZWFyY2g.Zm9yIGV4YW1wbGUgb25seQ",
                     *         "fence": 3,
                     *         "expiresAt": "2030-01-31T12:01:00.000Z"
                     *       },
                     *       "inputs": {
                     *         "shared/plan": {
                     *           "value": {
                     *             "steps": 3
                     *           },
                     *           "version": 1
                     *         }
                     *       },
                     *       "dependencies": {},
                     *       "answers": {},
                     *       "effects": [],
                     *       "locks": [],
                     *       "seq": 3
                     *     }
                     */
                    "application/json": components["schemas"]["AcceptHandoffReply"];
                };
            };
        };
    };
    declineHandoff: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                task: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "reason": "Outside my field"
                 *     }
                 */
                "application/json": components["schemas"]["DeclineHandoffRequest"];
            };
        };
        responses: {
            /** @description Decline a handoff */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "research",
                     *       "title": "Find three sources",
                     *       "status": "running",
                     *       "version": 2,
                     *       "priority": 0,
                     *       "assignee": [
                     *         "role:researcher"
                     *       ],
                     *       "dependsOn": [],
                     *       "holder": "researcher_a",
                     *       "attempt": 1,
                     *       "failures": 0,
                     *       "maxAttempts": 3,
                     *       "errorCount": 0,
                     *       "stale": false,
                     *       "escalated": false,
                     *       "createdBy": "lead",
                     *       "createdAt": "2030-01-31T12:00:00.000Z",
                     *       "updatedAt": "2030-01-31T12:00:00.000Z",
                     *       "inputs": [
                     *         "shared/plan"
                     *       ],
                     *       "when": [],
                     *       "onDependencyFailure": "block",
                     *       "retryDelaySeconds": 0,
                     *       "blockers": [],
                     *       "staleBecause": [],
                     *       "result": null,
                     *       "errors": [],
                     *       "handoff": {
                     *         "status": "declined",
                     *         "from": "researcher_a",
                     *         "offeredAt": "2030-01-31T12:00:30.000Z",
                     *         "to": [
                     *           "analyst"
                     *         ],
                     *         "summary": "Two of three sources found",
                     *         "openQuestions": [
                     *           "Is the survey peer reviewed?"
                     *         ]
                     *       },
                     *       "seq": 2
                     *     }
                     */
                    "application/json": components["schemas"]["DeclineHandoffReply"];
                };
            };
        };
    };
    watchWorkflow: {
        parameters: {
            query?: {
                /** @description Only entries after this `seq`; `now` stands for the latest. By default, from the first entry. */
                after?: number | "now";
                /** @description Only commits that changed a readable field at or under this path. */
                prefix?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Follow a workflow's commits as server-sent events */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example id: 4
                     *     data: {"seq":4,"agent":"lead","ops":[{"op":"write","path":"shared/plan","value":3}]}
                     */
                    "text/event-stream": components["schemas"]["AuditEvents"];
                };
            };
        };
    };
    listBudgets: {
        parameters: {
            query?: {
                /** @description Gives this task's figures, not the workflow's. */
                task?: string;
                /** @description Answer as of this `seq`. */
                at?: number;
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List the budgets of the workflow or of a task */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "name": "usd",
                     *           "limit": 5,
                     *           "spent": 1.25,
                     *           "reserved": 0.5,
                     *           "remaining": 3.25
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["BudgetPage"];
                };
            };
        };
    };
    getBudget: {
        parameters: {
            query?: {
                /** @description Gives this task's figures, not the workflow's. */
                task?: string;
                /** @description Answer as of this `seq`. */
                at?: number;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Read a budget */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "name": "usd",
                     *       "limit": 5,
                     *       "spent": 1.25,
                     *       "reserved": 0.5,
                     *       "remaining": 3.25
                     *     }
                     */
                    "application/json": components["schemas"]["Budget"];
                };
            };
        };
    };
    spendBudget: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /** @description The budget's name. */
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "amount": 0.25
                 *     }
                 */
                "application/json": components["schemas"]["SpendBudgetRequest"];
            };
        };
        responses: {
            /** @description Spend from a budget */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "name": "usd",
                     *       "limit": 5,
                     *       "spent": 1.25,
                     *       "reserved": 0.5,
                     *       "remaining": 3.25,
                     *       "seq": 7
                     *     }
                     */
                    "application/json": components["schemas"]["SpendBudgetReply"];
                };
            };
        };
    };
    reserveBudget: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /** @description The budget's name. */
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "amount": 0.5
                 *     }
                 */
                "application/json": components["schemas"]["ReserveBudgetRequest"];
            };
        };
        responses: {
            /** @description Reserve from a budget */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "reservation": "res_0o6d3k1hc00000070000Xq2f",
                     *       "expiresAt": "2030-01-31T13:00:00.000Z",
                     *       "name": "usd",
                     *       "limit": 5,
                     *       "spent": 1.25,
                     *       "reserved": 0.5,
                     *       "remaining": 3.25,
                     *       "seq": 7
                     *     }
                     */
                    "application/json": components["schemas"]["ReserveBudgetReply"];
                };
            };
        };
    };
    settleBudget: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /** @description The budget's name. */
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "reservation": "res_0o6d3k1hc00000070000Xq2f",
                 *       "amount": 0.25
                 *     }
                 */
                "application/json": components["schemas"]["SettleBudgetRequest"];
            };
        };
        responses: {
            /** @description Settle a reservation */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "name": "usd",
                     *       "limit": 5,
                     *       "spent": 1.25,
                     *       "reserved": 0.5,
                     *       "remaining": 3.25,
                     *       "seq": 7
                     *     }
                     */
                    "application/json": components["schemas"]["SettleBudgetReply"];
                };
            };
        };
    };
    listReservations: {
        parameters: {
            query?: {
                status?: "held" | "settled" | "expired";
                /** @description Answer as of this `seq`. */
                at?: number;
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List a budget's reservations, oldest first */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "res_0o6d3k1hc00000070000Xq2f",
                     *           "name": "usd",
                     *           "status": "held",
                     *           "amount": 0.5,
                     *           "holder": "writer",
                     *           "expiresAt": "2030-01-31T13:00:00.000Z"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["ReservationPage"];
                };
            };
        };
    };
    listCosts: {
        parameters: {
            query?: {
                by?: "task" | "agent";
                /** @description Answer as of this `seq`. */
                at?: number;
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List what each task or agent has spent */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "task": "research",
                     *           "spent": {
                     *             "usd": 1.25,
                     *             "tokens": 48000
                     *           }
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["CostPage"];
                };
            };
        };
    };
    listQuotas: {
        parameters: {
            query?: {
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List the project's quotas, by name */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "name": "search",
                     *           "limit": 60,
                     *           "windowSeconds": 60,
                     *           "used": 12,
                     *           "remaining": 48,
                     *           "blockedUntil": null
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["QuotaPage"];
                };
            };
        };
    };
    getQuota: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Read a quota */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "name": "search",
                     *       "limit": 60,
                     *       "windowSeconds": 60,
                     *       "used": 12,
                     *       "remaining": 48,
                     *       "blockedUntil": null
                     *     }
                     */
                    "application/json": components["schemas"]["Quota"];
                };
            };
        };
    };
    putQuota: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "limit": 60,
                 *       "windowSeconds": 60
                 *     }
                 */
                "application/json": components["schemas"]["PutQuotaRequest"];
            };
        };
        responses: {
            /** @description Create or change a quota */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "name": "search",
                     *       "limit": 60,
                     *       "windowSeconds": 60,
                     *       "used": 12,
                     *       "remaining": 48,
                     *       "blockedUntil": null
                     *     }
                     */
                    "application/json": components["schemas"]["Quota"];
                };
            };
        };
    };
    deleteQuota: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Delete a quota */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "ok": true
                     *     }
                     */
                    "application/json": components["schemas"]["Ok"];
                };
            };
        };
    };
    takeQuota: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "amount": 1
                 *     }
                 */
                "application/json": components["schemas"]["TakeQuotaRequest"];
            };
        };
        responses: {
            /** @description Take from a quota */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "name": "search",
                     *       "limit": 60,
                     *       "windowSeconds": 60,
                     *       "used": 12,
                     *       "remaining": 48,
                     *       "blockedUntil": null
                     *     }
                     */
                    "application/json": components["schemas"]["Quota"];
                };
            };
        };
    };
    blockQuota: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "seconds": 20
                 *     }
                 */
                "application/json": components["schemas"]["BlockQuotaRequest"];
            };
        };
        responses: {
            /** @description Pass on a provider's own 429 */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "name": "search",
                     *       "limit": 60,
                     *       "windowSeconds": 60,
                     *       "used": 12,
                     *       "remaining": 48,
                     *       "blockedUntil": null
                     *     }
                     */
                    "application/json": components["schemas"]["Quota"];
                };
            };
        };
    };
    unblockQuota: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description End a quota's block */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "name": "search",
                     *       "limit": 60,
                     *       "windowSeconds": 60,
                     *       "used": 12,
                     *       "remaining": 48,
                     *       "blockedUntil": null
                     *     }
                     */
                    "application/json": components["schemas"]["Quota"];
                };
            };
        };
    };
    listApprovals: {
        parameters: {
            query?: {
                status?: "pending" | "approved" | "rejected" | "expired" | "stale";
                /** @description Answer as of this `seq`. */
                at?: number;
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List approvals, by id */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "publish",
                     *           "title": "Publish the report",
                     *           "approvers": [
                     *             "role:editor"
                     *           ],
                     *           "reads": {
                     *             "shared/report": 4
                     *           },
                     *           "ops": [
                     *             {
                     *               "op": "write",
                     *               "path": "shared/published",
                     *               "value": true
                     *             }
                     *           ],
                     *           "status": "pending",
                     *           "version": 5,
                     *           "requester": "lead",
                     *           "quorum": 1,
                     *           "withheld": false,
                     *           "decisions": [],
                     *           "createdAt": "2030-01-31T12:00:00.000Z"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["ApprovalPage"];
                };
            };
        };
    };
    requestApproval: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "id": "publish",
                 *       "title": "Publish the report",
                 *       "approvers": [
                 *         "role:editor"
                 *       ],
                 *       "reads": {
                 *         "shared/report": 4
                 *       },
                 *       "ops": [
                 *         {
                 *           "op": "write",
                 *           "path": "shared/published",
                 *           "value": true
                 *         }
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["RequestApprovalRequest"];
            };
        };
        responses: {
            /** @description Ask for an approval */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "publish",
                     *       "title": "Publish the report",
                     *       "approvers": [
                     *         "role:editor"
                     *       ],
                     *       "reads": {
                     *         "shared/report": 4
                     *       },
                     *       "ops": [
                     *         {
                     *           "op": "write",
                     *           "path": "shared/published",
                     *           "value": true
                     *         }
                     *       ],
                     *       "status": "pending",
                     *       "version": 5,
                     *       "requester": "lead",
                     *       "quorum": 1,
                     *       "withheld": false,
                     *       "decisions": [],
                     *       "createdAt": "2030-01-31T12:00:00.000Z",
                     *       "seq": 5
                     *     }
                     */
                    "application/json": components["schemas"]["RequestApprovalReply"];
                };
            };
        };
    };
    getApproval: {
        parameters: {
            query?: {
                /** @description Answer as of this `seq`. */
                at?: number;
                /** @description True adds `current`. */
                current?: boolean;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                approval: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Read an approval */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "publish",
                     *       "title": "Publish the report",
                     *       "approvers": [
                     *         "role:editor"
                     *       ],
                     *       "reads": {
                     *         "shared/report": 4
                     *       },
                     *       "ops": [
                     *         {
                     *           "op": "write",
                     *           "path": "shared/published",
                     *           "value": true
                     *         }
                     *       ],
                     *       "status": "pending",
                     *       "version": 5,
                     *       "requester": "lead",
                     *       "quorum": 1,
                     *       "withheld": false,
                     *       "decisions": [],
                     *       "createdAt": "2030-01-31T12:00:00.000Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Approval"];
                };
            };
        };
    };
    decideApproval: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /** @description The approval's id. */
                approval: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "decision": "approve",
                 *       "reason": "The figures are right"
                 *     }
                 */
                "application/json": components["schemas"]["DecideApprovalRequest"];
            };
        };
        responses: {
            /** @description Approve or reject */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "publish",
                     *       "title": "Publish the report",
                     *       "approvers": [
                     *         "role:editor"
                     *       ],
                     *       "reads": {
                     *         "shared/report": 4
                     *       },
                     *       "ops": [
                     *         {
                     *           "op": "write",
                     *           "path": "shared/published",
                     *           "value": true
                     *         }
                     *       ],
                     *       "status": "approved",
                     *       "version": 6,
                     *       "requester": "lead",
                     *       "quorum": 1,
                     *       "withheld": false,
                     *       "decisions": [
                     *         {
                     *           "agent": "editor",
                     *           "decision": "approve",
                     *           "reason": "The figures are right",
                     *           "seq": 6,
                     *           "at": "2030-01-31T12:00:00.000Z"
                     *         }
                     *       ],
                     *       "createdAt": "2030-01-31T12:00:00.000Z",
                     *       "seq": 6
                     *     }
                     */
                    "application/json": components["schemas"]["DecideApprovalReply"];
                };
            };
        };
    };
    listEffects: {
        parameters: {
            query?: {
                status?: "running" | "succeeded" | "failed" | "unknown";
                task?: string;
                /** @description Answer as of this `seq`. */
                at?: number;
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List the effects that you may read, by id */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "refund-1042",
                     *           "title": "Refund order 1042",
                     *           "request": {
                     *             "cents": 4900
                     *           },
                     *           "idempotent": true,
                     *           "status": "succeeded",
                     *           "attempt": 1,
                     *           "idempotencyKey": "Zk3pQ1x9LmA2bC4dE5fG6hJ7",
                     *           "version": 8,
                     *           "result": {
                     *             "refund": "re_81"
                     *           },
                     *           "agent": "payer",
                     *           "startedAt": "2030-01-31T12:00:00.000Z",
                     *           "updatedAt": "2030-01-31T12:00:00.000Z"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["EffectPage"];
                };
            };
        };
    };
    beginEffect: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "id": "refund-1042",
                 *       "title": "Refund order 1042",
                 *       "request": {
                 *         "cents": 4900
                 *       },
                 *       "idempotent": true
                 *     }
                 */
                "application/json": components["schemas"]["BeginEffectRequest"];
            };
        };
        responses: {
            /** @description It has succeeded already. Do not repeat it. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "refund-1042",
                     *       "status": "running",
                     *       "attempt": 1,
                     *       "idempotent": true,
                     *       "idempotencyKey": "Zk3pQ1x9LmA2bC4dE5fG6hJ7",
                     *       "token": "1.Zm9yIGV4YW1wbGUgb25seQ",
                     *       "seq": 7
                     *     }
                     */
                    "application/json": components["schemas"]["BeginEffectReply"];
                };
            };
            /** @description Record an effect before you do it */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "refund-1042",
                     *       "status": "running",
                     *       "attempt": 1,
                     *       "idempotent": true,
                     *       "idempotencyKey": "Zk3pQ1x9LmA2bC4dE5fG6hJ7",
                     *       "token": "1.Zm9yIGV4YW1wbGUgb25seQ",
                     *       "seq": 7
                     *     }
                     */
                    "application/json": components["schemas"]["BeginEffectReply"];
                };
            };
        };
    };
    finishEffect: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /** @description Names one action, such as `refund-1042`. */
                effect: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "token": "1.Zm9yIGV4YW1wbGUgb25seQ",
                 *       "status": "succeeded",
                 *       "result": {
                 *         "refund": "re_81"
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["FinishEffectRequest"];
            };
        };
        responses: {
            /** @description Report how an effect ended */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "refund-1042",
                     *       "status": "succeeded",
                     *       "attempt": 1,
                     *       "idempotent": true,
                     *       "idempotencyKey": "Zk3pQ1x9LmA2bC4dE5fG6hJ7",
                     *       "seq": 8
                     *     }
                     */
                    "application/json": components["schemas"]["FinishEffectReply"];
                };
            };
        };
    };
    resolveEffect: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /** @description Names one action, such as `refund-1042`. */
                effect: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "status": "succeeded",
                 *       "result": {
                 *         "refund": "re_81"
                 *       },
                 *       "reason": "The bank lists it"
                 *     }
                 */
                "application/json": components["schemas"]["ResolveEffectRequest"];
            };
        };
        responses: {
            /** @description Say whether a doubtful effect happened */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "refund-1042",
                     *       "status": "succeeded",
                     *       "attempt": 1,
                     *       "idempotent": true,
                     *       "idempotencyKey": "Zk3pQ1x9LmA2bC4dE5fG6hJ7",
                     *       "seq": 9
                     *     }
                     */
                    "application/json": components["schemas"]["ResolveEffectReply"];
                };
            };
        };
    };
    getEffect: {
        parameters: {
            query?: {
                /** @description Answer as of this `seq`. */
                at?: number;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /** @description Names one action, such as `refund-1042`. */
                effect: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Read an effect, with its reports */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "refund-1042",
                     *       "title": "Refund order 1042",
                     *       "request": {
                     *         "cents": 4900
                     *       },
                     *       "idempotent": true,
                     *       "status": "succeeded",
                     *       "attempt": 1,
                     *       "idempotencyKey": "Zk3pQ1x9LmA2bC4dE5fG6hJ7",
                     *       "version": 8,
                     *       "result": {
                     *         "refund": "re_81"
                     *       },
                     *       "agent": "payer",
                     *       "startedAt": "2030-01-31T12:00:00.000Z",
                     *       "updatedAt": "2030-01-31T12:00:00.000Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Effect"];
                };
            };
        };
    };
    listQuestions: {
        parameters: {
            query?: {
                status?: "pending" | "answered" | "expired" | "withdrawn";
                task?: string;
                /** @description Answer as of this `seq`. */
                at?: number;
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List questions, by id */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "region",
                     *           "to": [
                     *             "role:owner"
                     *           ],
                     *           "title": "Where should it run?",
                     *           "choices": [
                     *             "eu",
                     *             "us"
                     *           ],
                     *           "status": "pending",
                     *           "version": 5,
                     *           "askedBy": "deployer",
                     *           "createdAt": "2030-01-31T12:00:00.000Z"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["QuestionPage"];
                };
            };
        };
    };
    askQuestion: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "id": "region",
                 *       "to": [
                 *         "role:owner"
                 *       ],
                 *       "title": "Where should it run?",
                 *       "choices": [
                 *         "eu",
                 *         "us"
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["AskQuestionRequest"];
            };
        };
        responses: {
            /** @description It had been asked before. This is its present state. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "region",
                     *       "to": [
                     *         "role:owner"
                     *       ],
                     *       "title": "Where should it run?",
                     *       "choices": [
                     *         "eu",
                     *         "us"
                     *       ],
                     *       "status": "pending",
                     *       "version": 5,
                     *       "askedBy": "deployer",
                     *       "createdAt": "2030-01-31T12:00:00.000Z",
                     *       "created": true,
                     *       "seq": 5
                     *     }
                     */
                    "application/json": components["schemas"]["AskQuestionReply"];
                };
            };
            /** @description Ask a question */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "region",
                     *       "to": [
                     *         "role:owner"
                     *       ],
                     *       "title": "Where should it run?",
                     *       "choices": [
                     *         "eu",
                     *         "us"
                     *       ],
                     *       "status": "pending",
                     *       "version": 5,
                     *       "askedBy": "deployer",
                     *       "createdAt": "2030-01-31T12:00:00.000Z",
                     *       "created": true,
                     *       "seq": 5
                     *     }
                     */
                    "application/json": components["schemas"]["AskQuestionReply"];
                };
            };
        };
    };
    answerQuestion: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /** @description The question's id. */
                question: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "value": "eu"
                 *     }
                 */
                "application/json": components["schemas"]["AnswerQuestionRequest"];
            };
        };
        responses: {
            /** @description Answer a question */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "region",
                     *       "to": [
                     *         "role:owner"
                     *       ],
                     *       "title": "Where should it run?",
                     *       "choices": [
                     *         "eu",
                     *         "us"
                     *       ],
                     *       "status": "answered",
                     *       "version": 5,
                     *       "askedBy": "deployer",
                     *       "createdAt": "2030-01-31T12:00:00.000Z",
                     *       "value": "eu",
                     *       "answeredBy": "owner",
                     *       "seq": 6
                     *     }
                     */
                    "application/json": components["schemas"]["AnswerQuestionReply"];
                };
            };
        };
    };
    withdrawQuestion: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /** @description The question's id. */
                question: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /** @example {} */
                "application/json": components["schemas"]["WithdrawQuestionRequest"];
            };
        };
        responses: {
            /** @description Withdraw a question */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "region",
                     *       "to": [
                     *         "role:owner"
                     *       ],
                     *       "title": "Where should it run?",
                     *       "choices": [
                     *         "eu",
                     *         "us"
                     *       ],
                     *       "status": "withdrawn",
                     *       "version": 5,
                     *       "askedBy": "deployer",
                     *       "createdAt": "2030-01-31T12:00:00.000Z",
                     *       "seq": 6
                     *     }
                     */
                    "application/json": components["schemas"]["WithdrawQuestionReply"];
                };
            };
        };
    };
    getQuestion: {
        parameters: {
            query?: {
                /** @description If there is nothing yet, how long to wait for something. At most 300 seconds are waited. */
                waitSeconds?: number;
                /** @description Answer as of this `seq`. */
                at?: number;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                question: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Read a question, or wait for its answer */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "region",
                     *       "to": [
                     *         "role:owner"
                     *       ],
                     *       "title": "Where should it run?",
                     *       "choices": [
                     *         "eu",
                     *         "us"
                     *       ],
                     *       "status": "pending",
                     *       "version": 5,
                     *       "askedBy": "deployer",
                     *       "createdAt": "2030-01-31T12:00:00.000Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Question"];
                };
            };
        };
    };
    listMessages: {
        parameters: {
            query?: {
                from?: string;
                /** @description A word of your own, such as `question`. */
                type?: string;
                task?: string;
                correlationId?: string;
                /** @description Answer as of this `seq`. */
                at?: number;
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List the messages that you sent or were sent, oldest first */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "msg_0o6d3k1hc00000070000Xq2f",
                     *           "from": "lead",
                     *           "to": [
                     *             "role:researcher"
                     *           ],
                     *           "type": "question",
                     *           "body": {
                     *             "text": "Which port?"
                     *           },
                     *           "task": null,
                     *           "correlationId": null,
                     *           "seq": 7,
                     *           "at": "2030-01-31T12:00:00.000Z"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["MessagePage"];
                };
            };
        };
    };
    sendMessage: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "to": [
                 *         "role:researcher"
                 *       ],
                 *       "type": "question",
                 *       "body": {
                 *         "text": "Which port?"
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["SendMessageRequest"];
            };
        };
        responses: {
            /** @description Send a message */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "msg_0o6d3k1hc00000070000Xq2f",
                     *       "seq": 7
                     *     }
                     */
                    "application/json": components["schemas"]["SendMessageReply"];
                };
            };
        };
    };
    listInbox: {
        parameters: {
            query?: {
                /** @description If there is nothing yet, how long to wait for something. At most 300 seconds are waited. */
                waitSeconds?: number;
                /** @description Answer as of this `seq`. */
                at?: number;
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List the messages that you have not acknowledged, oldest first */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "msg_0o6d3k1hc00000070000Xq2f",
                     *           "from": "lead",
                     *           "to": [
                     *             "role:researcher"
                     *           ],
                     *           "type": "question",
                     *           "body": {
                     *             "text": "Which port?"
                     *           },
                     *           "task": null,
                     *           "correlationId": null,
                     *           "seq": 7,
                     *           "at": "2030-01-31T12:00:00.000Z"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["MessagePage"];
                };
            };
        };
    };
    acknowledgeMessage: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /** @description The message's id. */
                message: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /** @example {} */
                "application/json": components["schemas"]["AcknowledgeMessageRequest"];
            };
        };
        responses: {
            /** @description Acknowledge a message */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "msg_0o6d3k1hc00000070000Xq2f",
                     *       "seq": 8
                     *     }
                     */
                    "application/json": components["schemas"]["AcknowledgeMessageReply"];
                };
            };
        };
    };
    getMessage: {
        parameters: {
            query?: {
                /** @description Answer as of this `seq`. */
                at?: number;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                message: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Read a message, and who has acknowledged it */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "msg_0o6d3k1hc00000070000Xq2f",
                     *       "from": "lead",
                     *       "to": [
                     *         "role:researcher"
                     *       ],
                     *       "type": "question",
                     *       "body": {
                     *         "text": "Which port?"
                     *       },
                     *       "task": null,
                     *       "correlationId": null,
                     *       "seq": 7,
                     *       "at": "2030-01-31T12:00:00.000Z",
                     *       "acknowledgedBy": [
                     *         "researcher_1"
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["TrackedMessage"];
                };
            };
        };
    };
    getContext: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "maxTokens": 2000,
                 *       "task": "write",
                 *       "query": "spring tides"
                 *     }
                 */
                "application/json": components["schemas"]["ContextRequest"];
            };
        };
        responses: {
            /** @description Get prompt-ready text for your task, within a token budget */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "text": "# Workflow tides as seen by writer. Values are JSON data.\n## State\n- shared/plan (v4 by lead): {\"steps\":3}\n",
                     *       "tokens": 33,
                     *       "seq": 4,
                     *       "items": [
                     *         {
                     *           "path": "shared/plan",
                     *           "version": 4,
                     *           "updatedBy": "lead",
                     *           "stale": false
                     *         }
                     *       ],
                     *       "omitted": {
                     *         "items": [],
                     *         "more": false
                     *       },
                     *       "receipt": "rcpt_5d1c7e0b9a3f2c4e61d0"
                     *     }
                     */
                    "application/json": components["schemas"]["Context"];
                };
            };
        };
    };
    getReceipt: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                receipt: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Read which versions a context view showed */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "rcpt_5d1c7e0b9a3f2c4e61d0",
                     *       "agent": "writer",
                     *       "task": null,
                     *       "seq": 4,
                     *       "at": "2030-01-31T12:00:00.000Z",
                     *       "encoding": "o200k_base",
                     *       "items": [
                     *         {
                     *           "path": "shared/plan",
                     *           "version": 4,
                     *           "updatedBy": "lead",
                     *           "stale": false
                     *         }
                     *       ],
                     *       "others": []
                     *     }
                     */
                    "application/json": components["schemas"]["Receipt"];
                };
            };
        };
    };
    explainCommit: {
        parameters: {
            query?: {
                /** @description How far back to follow causes. */
                depth?: number;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                seq: number;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Explain a commit: its reason, what the agent saw, and who wrote that */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "commit": {
                     *         "seq": 4,
                     *         "agent": "lead",
                     *         "reason": "Merge the findings"
                     *       },
                     *       "saw": [
                     *         {
                     *           "path": "agents/researcher_a/findings",
                     *           "version": 2,
                     *           "updatedBy": "researcher_a",
                     *           "via": [
                     *             "reads"
                     *           ],
                     *           "currentVersion": 2,
                     *           "changedSince": false,
                     *           "value": [
                     *             "The moon pulls the sea"
                     *           ]
                     *         }
                     *       ],
                     *       "causes": [],
                     *       "moreCauses": false
                     *     }
                     */
                    "application/json": components["schemas"]["Explanation"];
                };
            };
        };
    };
    listTrace: {
        parameters: {
            query?: {
                task?: string;
                agent?: string;
                correlationId?: string;
                after?: number;
                /** @description `asc`, oldest first, is the default. */
                order?: "asc" | "desc";
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List the commits of a task, an agent or a correlation id, each with its evidence */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "seq": 4,
                     *           "agent": "lead",
                     *           "at": "2030-01-31T12:00:00.000Z",
                     *           "reason": "Merge the findings",
                     *           "correlationId": null,
                     *           "ops": [
                     *             {
                     *               "op": "write",
                     *               "path": "shared/all_findings"
                     *             }
                     *           ],
                     *           "saw": [
                     *             {
                     *               "path": "agents/researcher_a/findings",
                     *               "version": 2,
                     *               "updatedBy": "researcher_a",
                     *               "via": [
                     *                 "reads"
                     *               ],
                     *               "currentVersion": 2,
                     *               "changedSince": false
                     *             }
                     *           ],
                     *           "causes": [
                     *             2
                     *           ]
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["TracePage"];
                };
            };
        };
    };
    listMemories: {
        parameters: {
            query: {
                /**
                 * @description `project`, `agent:NAME` or `user:ID`.
                 * @example user:42
                 */
                scope: string;
                /** @description Only the one with this key. */
                key?: string;
                tag?: string;
                includeSuperseded?: boolean;
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List a scope's memories, oldest first */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "mem_5d1c7e0b9a3f2c4e61",
                     *           "scope": "user:42",
                     *           "key": "home",
                     *           "text": "Lives in Lisbon",
                     *           "tags": [
                     *             "profile"
                     *           ],
                     *           "version": 1,
                     *           "occurredAt": null,
                     *           "episode": null,
                     *           "supersedes": null,
                     *           "supersededBy": null,
                     *           "source": {
                     *             "workflow": "wf-001",
                     *             "path": "shared/home",
                     *             "version": 4
                     *           },
                     *           "createdBy": "lead",
                     *           "createdAt": "2030-01-31T12:00:00.000Z",
                     *           "updatedBy": "lead",
                     *           "updatedAt": "2030-01-31T12:00:00.000Z",
                     *           "expiresAt": null
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["MemoryPage"];
                };
            };
        };
    };
    createMemory: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "scope": "user:42",
                 *       "key": "home",
                 *       "text": "Lives in Lisbon"
                 *     }
                 */
                "application/json": components["schemas"]["CreateMemoryRequest"];
            };
        };
        responses: {
            /** @description With `dedupe`: this memory says the same already. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "mem_5d1c7e0b9a3f2c4e61",
                     *       "version": 1
                     *     }
                     */
                    "application/json": components["schemas"]["MemoryWritten"];
                };
            };
            /** @description Remember something */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "mem_5d1c7e0b9a3f2c4e61",
                     *       "version": 1
                     *     }
                     */
                    "application/json": components["schemas"]["MemoryWritten"];
                };
            };
        };
    };
    forgetScope: {
        parameters: {
            query: {
                /**
                 * @description `project`, `agent:NAME` or `user:ID`.
                 * @example user:42
                 */
                scope: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Forget every memory of a scope */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "forgotten": 1
                     *     }
                     */
                    "application/json": components["schemas"]["MemoriesForgotten"];
                };
            };
        };
    };
    createMemories: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "scope": "user:42",
                 *       "items": [
                 *         {
                 *           "key": "home",
                 *           "text": "Lives in Lisbon"
                 *         }
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["CreateMemoriesRequest"];
            };
        };
        responses: {
            /** @description Remember many things in one scope, all or none */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "mem_5d1c7e0b9a3f2c4e61",
                     *           "version": 1
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["MemoriesWritten"];
                };
            };
        };
    };
    getMemory: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                memoryId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Read a memory */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "mem_5d1c7e0b9a3f2c4e61",
                     *       "scope": "user:42",
                     *       "key": "home",
                     *       "text": "Lives in Lisbon",
                     *       "tags": [
                     *         "profile"
                     *       ],
                     *       "version": 1,
                     *       "occurredAt": null,
                     *       "episode": null,
                     *       "supersedes": null,
                     *       "supersededBy": null,
                     *       "source": {
                     *         "workflow": "wf-001",
                     *         "path": "shared/home",
                     *         "version": 4
                     *       },
                     *       "createdBy": "lead",
                     *       "createdAt": "2030-01-31T12:00:00.000Z",
                     *       "updatedBy": "lead",
                     *       "updatedAt": "2030-01-31T12:00:00.000Z",
                     *       "expiresAt": null
                     *     }
                     */
                    "application/json": components["schemas"]["Memory"];
                };
            };
        };
    };
    updateMemory: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                memoryId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "text": "Lives in Porto",
                 *       "ifVersion": 1
                 *     }
                 */
                "application/json": components["schemas"]["UpdateMemoryRequest"];
            };
        };
        responses: {
            /** @description Correct a memory */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "mem_5d1c7e0b9a3f2c4e61",
                     *       "version": 1
                     *     }
                     */
                    "application/json": components["schemas"]["MemoryWritten"];
                };
            };
        };
    };
    forgetMemory: {
        parameters: {
            query?: {
                /** @description The version that the memory must have. */
                ifVersion?: number;
            };
            header?: never;
            path: {
                memoryId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Forget a memory */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "forgotten": 1
                     *     }
                     */
                    "application/json": components["schemas"]["MemoriesForgotten"];
                };
            };
        };
    };
    promoteField: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "path": "shared/home",
                 *       "scope": "user:42"
                 *     }
                 */
                "application/json": components["schemas"]["PromoteRequest"];
            };
        };
        responses: {
            /** @description With `dedupe`: this memory says the same already. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "mem_5d1c7e0b9a3f2c4e61",
                     *       "version": 1
                     *     }
                     */
                    "application/json": components["schemas"]["MemoryWritten"];
                };
            };
            /** @description Make a memory of a field */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "mem_5d1c7e0b9a3f2c4e61",
                     *       "version": 1
                     *     }
                     */
                    "application/json": components["schemas"]["MemoryWritten"];
                };
            };
        };
    };
    searchMemories: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "query": "Where does she live?",
                 *       "scope": "user:42"
                 *     }
                 */
                "application/json": components["schemas"]["SearchMemoriesRequest"];
            };
        };
        responses: {
            /** @description Find the memories that answer a question */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "mem_5d1c7e0b9a3f2c4e61",
                     *           "scope": "user:42",
                     *           "key": "home",
                     *           "text": "Lives in Lisbon",
                     *           "tags": [
                     *             "profile"
                     *           ],
                     *           "version": 1,
                     *           "occurredAt": null,
                     *           "episode": null,
                     *           "supersedes": null,
                     *           "supersededBy": null,
                     *           "source": {
                     *             "workflow": "wf-001",
                     *             "path": "shared/home",
                     *             "version": 4
                     *           },
                     *           "createdBy": "lead",
                     *           "createdAt": "2030-01-31T12:00:00.000Z",
                     *           "updatedBy": "lead",
                     *           "updatedAt": "2030-01-31T12:00:00.000Z",
                     *           "expiresAt": null,
                     *           "score": 1.87
                     *         }
                     *       ],
                     *       "next": null,
                     *       "rankedBy": "words"
                     *     }
                     */
                    "application/json": components["schemas"]["MemoryHitPage"];
                };
            };
        };
    };
    exportMemories: {
        parameters: {
            query: {
                /**
                 * @description `project`, `agent:NAME` or `user:ID`.
                 * @example user:42
                 */
                scope: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Export a scope, one memory a line */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "mem_5d1c7e0b9a3f2c4e61",
                     *       "scope": "user:42",
                     *       "key": "home",
                     *       "text": "Lives in Lisbon",
                     *       "tags": [
                     *         "profile"
                     *       ],
                     *       "version": 1,
                     *       "occurredAt": null,
                     *       "episode": null,
                     *       "supersedes": null,
                     *       "supersededBy": null,
                     *       "source": {
                     *         "workflow": "wf-001",
                     *         "path": "shared/home",
                     *         "version": 4
                     *       },
                     *       "createdBy": "lead",
                     *       "createdAt": "2030-01-31T12:00:00.000Z",
                     *       "updatedBy": "lead",
                     *       "updatedAt": "2030-01-31T12:00:00.000Z",
                     *       "expiresAt": null
                     *     }
                     */
                    "application/x-ndjson": components["schemas"]["ExportedMemory"];
                };
            };
        };
    };
    listProposals: {
        parameters: {
            query?: {
                status?: "pending" | "accepted" | "rejected" | "withdrawn" | "expired";
                /** @description The author. */
                agent?: string;
                /**
                 * @description A slash-separated field path.
                 * @example shared/plan
                 */
                path?: string;
                /** @description Answer as of this `seq`. */
                at?: number;
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List proposals and the writes that lost a conflict, oldest first */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "prop_Zk3pQ1x9LmA2bC4d",
                     *           "status": "pending",
                     *           "version": 5,
                     *           "agent": "researcher_a",
                     *           "seq": 5,
                     *           "at": "2030-01-31T12:00:00.000Z",
                     *           "reason": "One step is missing",
                     *           "priority": 0,
                     *           "ops": [
                     *             {
                     *               "op": "write",
                     *               "path": "plan",
                     *               "value": {
                     *                 "steps": 4
                     *               }
                     *             }
                     *           ],
                     *           "current": {
                     *             "plan": {
                     *               "version": 4,
                     *               "updatedBy": "lead",
                     *               "value": {
                     *                 "steps": 3
                     *               }
                     *             }
                     *           },
                     *           "base": {
                     *             "plan": 4
                     *           },
                     *           "moved": {},
                     *           "canDecide": true
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["ProposalPage"];
                };
            };
        };
    };
    createProposal: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "ops": [
                 *         {
                 *           "op": "write",
                 *           "path": "plan",
                 *           "value": {
                 *             "steps": 4
                 *           }
                 *         }
                 *       ],
                 *       "reason": "One step is missing"
                 *     }
                 */
                "application/json": components["schemas"]["CreateProposalRequest"];
            };
        };
        responses: {
            /** @description Propose a change, or ask for access */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "prop_Zk3pQ1x9LmA2bC4d",
                     *       "status": "pending",
                     *       "seq": 5
                     *     }
                     */
                    "application/json": components["schemas"]["CreateProposalReply"];
                };
            };
        };
    };
    getProposal: {
        parameters: {
            query?: {
                /** @description Answer as of this `seq`. */
                at?: number;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                proposal: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Read a proposal beside the current values */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "prop_Zk3pQ1x9LmA2bC4d",
                     *       "status": "pending",
                     *       "version": 5,
                     *       "agent": "researcher_a",
                     *       "seq": 5,
                     *       "at": "2030-01-31T12:00:00.000Z",
                     *       "reason": "One step is missing",
                     *       "priority": 0,
                     *       "ops": [
                     *         {
                     *           "op": "write",
                     *           "path": "plan",
                     *           "value": {
                     *             "steps": 4
                     *           }
                     *         }
                     *       ],
                     *       "current": {
                     *         "plan": {
                     *           "version": 4,
                     *           "updatedBy": "lead",
                     *           "value": {
                     *             "steps": 3
                     *           }
                     *         }
                     *       },
                     *       "base": {
                     *         "plan": 4
                     *       },
                     *       "moved": {},
                     *       "canDecide": true
                     *     }
                     */
                    "application/json": components["schemas"]["Proposal"];
                };
            };
        };
    };
    validateProposal: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /** @description The proposal's id. */
                proposal: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "reason": "Matches the source"
                 *     }
                 */
                "application/json": components["schemas"]["ValidateProposalRequest"];
            };
        };
        responses: {
            /** @description Check a proposal and record the verdict */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "prop_Zk3pQ1x9LmA2bC4d",
                     *       "status": "pending",
                     *       "valid": true,
                     *       "seq": 6
                     *     }
                     */
                    "application/json": components["schemas"]["ValidateProposalReply"];
                };
            };
        };
    };
    acceptProposal: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /** @description The proposal's id. */
                proposal: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "ifVersions": {
                 *         "plan": 4
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["AcceptProposalRequest"];
            };
        };
        responses: {
            /** @description Accept a proposal, as it is or merged */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "prop_Zk3pQ1x9LmA2bC4d",
                     *       "status": "accepted",
                     *       "results": [
                     *         {
                     *           "path": "plan",
                     *           "version": 7
                     *         }
                     *       ],
                     *       "seq": 7
                     *     }
                     */
                    "application/json": components["schemas"]["AcceptProposalReply"];
                };
            };
        };
    };
    rejectProposal: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /** @description The proposal's id. */
                proposal: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "reason": "Out of scope"
                 *     }
                 */
                "application/json": components["schemas"]["RejectProposalRequest"];
            };
        };
        responses: {
            /** @description Reject a proposal */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "prop_Zk3pQ1x9LmA2bC4d",
                     *       "status": "rejected",
                     *       "seq": 7
                     *     }
                     */
                    "application/json": components["schemas"]["RejectProposalReply"];
                };
            };
        };
    };
    withdrawProposal: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /** @description The proposal's id. */
                proposal: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "reason": "No longer needed"
                 *     }
                 */
                "application/json": components["schemas"]["WithdrawProposalRequest"];
            };
        };
        responses: {
            /** @description Withdraw your proposal */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "prop_Zk3pQ1x9LmA2bC4d",
                     *       "status": "withdrawn",
                     *       "seq": 7
                     *     }
                     */
                    "application/json": components["schemas"]["WithdrawProposalReply"];
                };
            };
        };
    };
    listGrants: {
        parameters: {
            query?: {
                /** @description Answer as of this `seq`. */
                at?: number;
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List the live grants */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "agent": "researcher_a",
                     *           "pattern": "coordinator/**",
                     *           "access": "read",
                     *           "expiresAt": "2030-01-31T13:00:00.000Z"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["GrantPage"];
                };
            };
        };
    };
    grantAccess: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "agent": "researcher_a",
                 *       "pattern": "coordinator/**",
                 *       "access": "read",
                 *       "ttlSeconds": 3600
                 *     }
                 */
                "application/json": components["schemas"]["GrantAccessRequest"];
            };
        };
        responses: {
            /** @description Grant access for a time */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "agent": "researcher_a",
                     *       "pattern": "coordinator/**",
                     *       "access": "read",
                     *       "expiresAt": "2030-01-31T13:00:00.000Z",
                     *       "seq": 8
                     *     }
                     */
                    "application/json": components["schemas"]["GrantAccessReply"];
                };
            };
        };
    };
    revokeGrant: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "agent": "researcher_a",
                 *       "pattern": "coordinator/**",
                 *       "access": "read"
                 *     }
                 */
                "application/json": components["schemas"]["RevokeGrantRequest"];
            };
        };
        responses: {
            /** @description End a grant early */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "agent": "researcher_a",
                     *       "pattern": "coordinator/**",
                     *       "access": "read",
                     *       "seq": 9
                     *     }
                     */
                    "application/json": components["schemas"]["RevokeGrantReply"];
                };
            };
        };
    };
    listCheckpoints: {
        parameters: {
            query?: {
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List the checkpoints, oldest first */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "name": "before-review",
                     *           "seq": 6,
                     *           "specVersion": 1,
                     *           "agent": "lead",
                     *           "at": "2030-01-31T12:00:00.000Z"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["CheckpointPage"];
                };
            };
        };
    };
    createCheckpoint: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "name": "before-review"
                 *     }
                 */
                "application/json": components["schemas"]["CreateCheckpointRequest"];
            };
        };
        responses: {
            /** @description Name the present state */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "name": "before-review",
                     *       "seq": 6,
                     *       "specVersion": 1
                     *     }
                     */
                    "application/json": components["schemas"]["CreateCheckpointReply"];
                };
            };
        };
    };
    getDiff: {
        parameters: {
            query?: {
                /** @description A `seq` or a checkpoint's name. By default 0, the empty state. */
                from?: string;
                /** @description A `seq` or a checkpoint's name. By default the present. */
                to?: string;
                /** @description Whole leading segments of a path. */
                prefix?: string;
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List the readable fields that differ between two points, by path */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "path": "plan",
                     *           "change": "changed",
                     *           "before": {
                     *             "steps": 3
                     *           },
                     *           "after": {
                     *             "steps": 4
                     *           },
                     *           "beforeVersion": 4,
                     *           "afterVersion": 7
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["DiffPage"];
                };
            };
        };
    };
    restoreWorkflow: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "checkpoint": "before-review"
                 *     }
                 */
                "application/json": components["schemas"]["RestoreWorkflowRequest"];
            };
        };
        responses: {
            /** @description Put the fields back as they were */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "at": 6,
                     *       "changed": 2,
                     *       "skipped": [],
                     *       "seq": 12
                     *     }
                     */
                    "application/json": components["schemas"]["RestoreWorkflowReply"];
                };
            };
        };
    };
    compactList: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "path": "findings",
                 *       "throughSeq": 40,
                 *       "summary": "Tides follow the moon, and less so the sun"
                 *     }
                 */
                "application/json": components["schemas"]["CompactListRequest"];
            };
        };
        responses: {
            /** @description Replace a list's older items with a summary */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "path": "findings",
                     *       "version": 43,
                     *       "compacted": 38,
                     *       "itemCount": 3,
                     *       "seq": 43
                     *     }
                     */
                    "application/json": components["schemas"]["CompactListReply"];
                };
            };
        };
    };
    forkWorkflow: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "id": "wf-002",
                 *       "checkpoint": "before-review"
                 *     }
                 */
                "application/json": components["schemas"]["ForkWorkflowRequest"];
            };
        };
        responses: {
            /** @description Start a new workflow from a point of this one */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "wf-002",
                     *       "seq": 1,
                     *       "status": "running",
                     *       "origin": {
                     *         "workflow": "wf-001",
                     *         "seq": 6,
                     *         "hash": "9f2c…"
                     *       }
                     *     }
                     */
                    "application/json": components["schemas"]["Fork"];
                };
            };
        };
    };
    listForks: {
        parameters: {
            query?: {
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List the workflow's forks and theirs, oldest first */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "wf-002",
                     *           "seq": 1,
                     *           "status": "running",
                     *           "origin": {
                     *             "workflow": "wf-001",
                     *             "seq": 6,
                     *             "hash": "9f2c…"
                     *           }
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["ForkPage"];
                };
            };
        };
    };
    eraseField: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "path": "shared/customer",
                 *       "reason": "Deletion request"
                 *     }
                 */
                "application/json": components["schemas"]["EraseFieldRequest"];
            };
        };
        responses: {
            /** @description Forget every value that a field has held */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "path": "shared/customer",
                     *       "seq": 14,
                     *       "forks": [
                     *         "wf-002"
                     *       ],
                     *       "surviving": []
                     *     }
                     */
                    "application/json": components["schemas"]["EraseFieldReply"];
                };
            };
        };
    };
    listArtifacts: {
        parameters: {
            query?: {
                /** @description Whole leading segments of a path. */
                prefix?: string;
                task?: string;
                producer?: string;
                stale?: boolean;
                validation?: "valid" | "invalid" | "none";
                /** @description Answer as of this `seq`. */
                at?: number;
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List the current version of each artifact that you may read */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "name": "report.md",
                     *           "version": 7,
                     *           "sha256": "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824",
                     *           "size": 5,
                     *           "contentType": "text/markdown",
                     *           "producer": "writer",
                     *           "createdAt": "2030-01-31T12:00:00.000Z",
                     *           "task": "write",
                     *           "from": [
                     *             "field:shared/plan@3"
                     *           ],
                     *           "validation": null,
                     *           "stale": false,
                     *           "staleBecause": []
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["ArtifactPage"];
                };
            };
        };
    };
    getArtifact: {
        parameters: {
            query?: {
                /** @description The current one by default. */
                version?: number;
                /** @description Answer as of this `seq`. */
                at?: number;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /**
                 * @description An artifact's name. It may have slashes.
                 * @example report.md
                 */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Describe a version of an artifact */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "name": "report.md",
                     *       "version": 7,
                     *       "sha256": "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824",
                     *       "size": 5,
                     *       "contentType": "text/markdown",
                     *       "producer": "writer",
                     *       "createdAt": "2030-01-31T12:00:00.000Z",
                     *       "task": "write",
                     *       "from": [
                     *         "field:shared/plan@3"
                     *       ],
                     *       "validation": null,
                     *       "stale": false,
                     *       "staleBecause": []
                     *     }
                     */
                    "application/json": components["schemas"]["Artifact"];
                };
            };
        };
    };
    putArtifact: {
        parameters: {
            query?: {
                /** @description The task that made it. By default, that of the commit's lease. */
                task?: string;
                /** @description What it was made from. Repeat it for each input. */
                from?: string[];
                /** @description Refuses the upload unless this is the current version; 0 means absent. */
                ifVersion?: number;
                /** @description Why, for whoever reads the audit log. */
                reason?: string;
                correlationId?: string;
                /** @description The receipt of the context view that the agent acted on. */
                receipt?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /**
                 * @description An artifact's name. It may have slashes.
                 * @example report.md
                 */
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /** @example Any bytes */
                "application/octet-stream": components["schemas"]["Bytes"];
            };
        };
        responses: {
            /** @description Store a version of an artifact */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "name": "report.md",
                     *       "version": 7,
                     *       "sha256": "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824",
                     *       "size": 5,
                     *       "seq": 7
                     *     }
                     */
                    "application/json": components["schemas"]["StoredArtifact"];
                };
            };
        };
    };
    getArtifactContent: {
        parameters: {
            query?: {
                /** @description The current one by default. */
                version?: number;
                /** @description Answer as of this `seq`. */
                at?: number;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /**
                 * @description An artifact's name. It may have slashes.
                 * @example report.md
                 */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Download an artifact's bytes */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /** @example Any bytes */
                    "application/octet-stream": components["schemas"]["Bytes"];
                };
            };
            /** @description The range. */
            206: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    listArtifactVersions: {
        parameters: {
            query?: {
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /**
                 * @description An artifact's name. It may have slashes.
                 * @example report.md
                 */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List an artifact's versions, oldest first */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "name": "report.md",
                     *           "version": 7,
                     *           "sha256": "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824",
                     *           "size": 5,
                     *           "contentType": "text/markdown",
                     *           "producer": "writer",
                     *           "createdAt": "2030-01-31T12:00:00.000Z",
                     *           "task": "write",
                     *           "from": [
                     *             "field:shared/plan@3"
                     *           ],
                     *           "validation": null,
                     *           "stale": false,
                     *           "staleBecause": []
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["ArtifactPage"];
                };
            };
        };
    };
    getArtifactLineage: {
        parameters: {
            query?: {
                /** @description The current one by default. */
                version?: number;
                /** @description How many steps to follow; all by default. */
                depth?: number;
            };
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /**
                 * @description An artifact's name. It may have slashes.
                 * @example report.md
                 */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Show what a version was made from, and what was made from it */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "name": "report.md",
                     *       "version": 7,
                     *       "sha256": "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824",
                     *       "size": 5,
                     *       "contentType": "text/markdown",
                     *       "producer": "writer",
                     *       "createdAt": "2030-01-31T12:00:00.000Z",
                     *       "task": "write",
                     *       "from": [
                     *         "field:shared/plan@3"
                     *       ],
                     *       "validation": null,
                     *       "stale": false,
                     *       "staleBecause": [],
                     *       "upstream": [
                     *         {
                     *           "ref": "field:shared/plan@3",
                     *           "depth": 1,
                     *           "path": "shared/plan",
                     *           "version": 3
                     *         }
                     *       ],
                     *       "downstream": [],
                     *       "truncated": false
                     *     }
                     */
                    "application/json": components["schemas"]["Lineage"];
                };
            };
        };
    };
    validateArtifact: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
                /**
                 * @description An artifact's name. It may have slashes.
                 * @example report.md
                 */
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "version": 7,
                 *       "status": "valid",
                 *       "note": "The totals match."
                 *     }
                 */
                "application/json": components["schemas"]["ValidateArtifactRequest"];
            };
        };
        responses: {
            /** @description Mark a version valid or invalid */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "name": "report.md",
                     *       "version": 7,
                     *       "status": "valid",
                     *       "seq": 8
                     *     }
                     */
                    "application/json": components["schemas"]["ValidateArtifactReply"];
                };
            };
        };
    };
    exportWorkflow: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The workflow's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Export a whole workflow, with its history and artifacts */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {"type":"header","format":"stateboard-export","version":1,"workflow":"wf-001","seq":4,…}
                     *     …
                     */
                    "application/x-ndjson": components["schemas"]["ExportFile"];
                };
            };
        };
    };
    listWebhooks: {
        parameters: {
            query?: {
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List a project's webhooks */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "hook_5d1c7e0b9a3f2c4e61",
                     *           "url": "http://localhost:8080/stateboard",
                     *           "events": [
                     *             "approval.requested",
                     *             "task.*"
                     *           ],
                     *           "labels": [],
                     *           "enabled": true,
                     *           "createdBy": "admin",
                     *           "createdAt": "2030-01-31T12:00:00.000Z"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["WebhookPage"];
                };
            };
        };
    };
    createWebhook: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "url": "http://localhost:8080/stateboard",
                 *       "events": [
                 *         "approval.requested",
                 *         "task.*"
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["CreateWebhookRequest"];
            };
        };
        responses: {
            /** @description Create a webhook */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "hook_5d1c7e0b9a3f2c4e61",
                     *       "url": "http://localhost:8080/stateboard",
                     *       "events": [
                     *         "approval.requested",
                     *         "task.*"
                     *       ],
                     *       "labels": [],
                     *       "enabled": true,
                     *       "createdBy": "admin",
                     *       "createdAt": "2030-01-31T12:00:00.000Z",
                     *       "secret": "whsec_…"
                     *     }
                     */
                    "application/json": components["schemas"]["WebhookWithSecret"];
                };
            };
        };
    };
    getWebhook: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                webhookId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Read a webhook */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "hook_5d1c7e0b9a3f2c4e61",
                     *       "url": "http://localhost:8080/stateboard",
                     *       "events": [
                     *         "approval.requested",
                     *         "task.*"
                     *       ],
                     *       "labels": [],
                     *       "enabled": true,
                     *       "createdBy": "admin",
                     *       "createdAt": "2030-01-31T12:00:00.000Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Webhook"];
                };
            };
        };
    };
    deleteWebhook: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                webhookId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Delete a webhook and its deliveries */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "hook_5d1c7e0b9a3f2c4e61",
                     *       "url": "http://localhost:8080/stateboard",
                     *       "events": [
                     *         "approval.requested",
                     *         "task.*"
                     *       ],
                     *       "labels": [],
                     *       "enabled": true,
                     *       "createdBy": "admin",
                     *       "createdAt": "2030-01-31T12:00:00.000Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Webhook"];
                };
            };
        };
    };
    updateWebhook: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                webhookId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "enabled": true
                 *     }
                 */
                "application/json": components["schemas"]["UpdateWebhookRequest"];
            };
        };
        responses: {
            /** @description Change, enable or disable a webhook */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "hook_5d1c7e0b9a3f2c4e61",
                     *       "url": "http://localhost:8080/stateboard",
                     *       "events": [
                     *         "approval.requested",
                     *         "task.*"
                     *       ],
                     *       "labels": [],
                     *       "enabled": true,
                     *       "createdBy": "admin",
                     *       "createdAt": "2030-01-31T12:00:00.000Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Webhook"];
                };
            };
        };
    };
    rotateWebhookSecret: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                webhookId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "overlapSeconds": 3600
                 *     }
                 */
                "application/json": components["schemas"]["RotateWebhookSecretRequest"];
            };
        };
        responses: {
            /** @description Give a webhook a new secret */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "hook_5d1c7e0b9a3f2c4e61",
                     *       "url": "http://localhost:8080/stateboard",
                     *       "events": [
                     *         "approval.requested",
                     *         "task.*"
                     *       ],
                     *       "labels": [],
                     *       "enabled": true,
                     *       "createdBy": "admin",
                     *       "createdAt": "2030-01-31T12:00:00.000Z",
                     *       "secret": "whsec_…"
                     *     }
                     */
                    "application/json": components["schemas"]["WebhookWithSecret"];
                };
            };
        };
    };
    listWebhookDeliveries: {
        parameters: {
            query?: {
                status?: "pending" | "delivered" | "failed";
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path: {
                webhookId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List a webhook's deliveries, newest first */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "msg_1b9761ff2000007c41d9e0b53a8f627",
                     *           "type": "approval.requested",
                     *           "timestamp": "2030-01-31T12:00:00.000Z",
                     *           "data": {
                     *             "project": "default",
                     *             "workflow": "wf-001",
                     *             "seq": 7,
                     *             "id": "publish"
                     *           },
                     *           "status": "delivered",
                     *           "attempts": 1,
                     *           "lastAttemptAt": "2030-01-31T12:00:01.000Z",
                     *           "responseStatus": 204
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["WebhookDeliveryPage"];
                };
            };
        };
    };
    retryWebhookDelivery: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                webhookId: string;
                delivery: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Send a delivery again */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "msg_1b9761ff2000007c41d9e0b53a8f627",
                     *       "type": "approval.requested",
                     *       "timestamp": "2030-01-31T12:00:00.000Z",
                     *       "data": {
                     *         "project": "default",
                     *         "workflow": "wf-001",
                     *         "seq": 7,
                     *         "id": "publish"
                     *       },
                     *       "status": "delivered",
                     *       "attempts": 1,
                     *       "lastAttemptAt": "2030-01-31T12:00:01.000Z",
                     *       "responseStatus": 204
                     *     }
                     */
                    "application/json": components["schemas"]["WebhookDelivery"];
                };
            };
        };
    };
    listTokens: {
        parameters: {
            query?: {
                project?: string;
                /** @description A page holds at most 1000 items, and fewer when they are large. */
                limit?: number;
                /** @description The previous page's `next`. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List a project's tokens that are not revoked */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "tok_5d1c7e0b9a3f2c4e61",
                     *           "agent": "lead",
                     *           "project": "default",
                     *           "workflow": null,
                     *           "admin": false,
                     *           "actAs": [],
                     *           "user": [],
                     *           "projectMemory": "write",
                     *           "expiresAt": null,
                     *           "createdBy": "admin",
                     *           "createdAt": "2030-01-31T12:00:00.000Z"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["TokenPage"];
                };
            };
        };
    };
    createToken: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "agent": "lead",
                 *       "ttlSeconds": 86400
                 *     }
                 */
                "application/json": components["schemas"]["CreateTokenRequest"];
            };
        };
        responses: {
            /** @description Mint a token */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "tok_5d1c7e0b9a3f2c4e61",
                     *       "agent": "lead",
                     *       "project": "default",
                     *       "workflow": null,
                     *       "admin": false,
                     *       "actAs": [],
                     *       "user": [],
                     *       "projectMemory": "write",
                     *       "expiresAt": null,
                     *       "createdBy": "admin",
                     *       "createdAt": "2030-01-31T12:00:00.000Z",
                     *       "token": "sb_…"
                     *     }
                     */
                    "application/json": components["schemas"]["NewToken"];
                };
            };
        };
    };
    revokeToken: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                tokenId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Revoke a token */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "tok_5d1c7e0b9a3f2c4e61",
                     *       "agent": "lead",
                     *       "project": "default",
                     *       "workflow": null,
                     *       "admin": false,
                     *       "actAs": [],
                     *       "user": [],
                     *       "projectMemory": "write",
                     *       "expiresAt": null,
                     *       "createdBy": "admin",
                     *       "createdAt": "2030-01-31T12:00:00.000Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Token"];
                };
            };
        };
    };
    whoami: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Say who the request acts as */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "agent": "lead",
                     *       "project": "default",
                     *       "workflow": null,
                     *       "admin": false,
                     *       "actAs": [],
                     *       "user": [],
                     *       "projectMemory": "write",
                     *       "expiresAt": null,
                     *       "tokenId": "tok_5d1c7e0b9a3f2c4e61"
                     *     }
                     */
                    "application/json": components["schemas"]["Identity"];
                };
            };
        };
    };
    getHealth: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Say that the process is alive */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "ok": true
                     *     }
                     */
                    "application/json": components["schemas"]["Ok"];
                };
            };
        };
    };
    getReadiness: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Say whether the database answers */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "ok": true
                     *     }
                     */
                    "application/json": components["schemas"]["Ok"];
                };
            };
        };
    };
    getMetrics: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Read this server's metrics in the Prometheus text format */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example # TYPE stateboard_commits_total counter
                     *     stateboard_commits_total 42
                     */
                    "text/plain": components["schemas"]["Metrics"];
                };
            };
        };
    };
    callMcp: {
        parameters: {
            query?: {
                /** @description The workflow of a tool call that names none. */
                workflow?: string;
                /** @description The set of tools; `all` by default. */
                tools?: "worker" | "lead" | "all";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "jsonrpc": "2.0",
                 *       "id": 1,
                 *       "method": "tools/list"
                 *     }
                 */
                "application/json": components["schemas"]["McpMessage"];
            };
        };
        responses: {
            /** @description Speak the Model Context Protocol, over Streamable HTTP */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example event: message
                     *     data: {"jsonrpc":"2.0","id":1,"result":{"tools":[]}}
                     */
                    "text/event-stream": components["schemas"]["McpReply"];
                    /**
                     * @example {
                     *       "jsonrpc": "2.0",
                     *       "id": 1,
                     *       "result": {
                     *         "tools": []
                     *       }
                     *     }
                     */
                    "application/json": components["schemas"]["McpJsonReply"];
                };
            };
            /** @description The notification was taken. */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    importMemories: {
        parameters: {
            query: {
                /**
                 * @description `project`, `agent:NAME` or `user:ID`.
                 * @example user:42
                 */
                scope: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /** @example {"key":"home","text":"Lives in Lisbon"} */
                "application/x-ndjson": components["schemas"]["MemoriesFile"];
            };
        };
        responses: {
            /** @description Import an exported scope, all or none */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "imported": 1,
                     *       "skipped": 0
                     *     }
                     */
                    "application/json": components["schemas"]["MemoriesImported"];
                };
            };
        };
    };
    importWorkflow: {
        parameters: {
            query?: {
                /** @description An id in place of the exported one. It adds one commit. */
                id?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {"type":"header","format":"stateboard-export","version":1,"workflow":"wf-001","seq":4,…}
                 *     …
                 */
                "application/x-ndjson": components["schemas"]["ExportFile"];
            };
        };
        responses: {
            /** @description Import an exported workflow */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "wf-001",
                     *       "seq": 4,
                     *       "hash": "9f2c6a0d41b7e8533c1f0aa97d6e24b58c03f1d2e7a94b6c5d80e1f23a4b5c6d",
                     *       "importedThrough": 4
                     *     }
                     */
                    "application/json": components["schemas"]["ImportedWorkflow"];
                };
            };
        };
    };
}
